# A user's project, built by .ci/check-package. It enables only C++ and names no standard.
cmake_minimum_required(VERSION 3.25)
project(application LANGUAGES CXX)

if(LAZYSPARSE_CHECKOUT)
  function(read_own_settings result)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${result} "${options}|${definitions}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}"
                  "${CMAKE_BUILD_TYPE}|${BUILD_SHARED_LIBS}|${BUILD_TESTING}" PARENT_SCOPE)
  endfunction()

  read_own_settings(before)
  add_subdirectory(${LAZYSPARSE_CHECKOUT} ${LAZYSPARSE_BUILD_FOLDER})
  read_own_settings(after)
  if(NOT before STREQUAL after)
    message(FATAL_ERROR "lazysparse changed this project's settings from ${before} to ${after}")
  endif()
  if(TARGET conformance_tests)
    message(FATAL_ERROR "lazysparse added its tests to this project")
  endif()
else()
  find_package(lazysparse 0.1 REQUIRED)
endif()

add_executable(application application.cpp)
target_link_libraries(application PRIVATE lazysparse::lazysparse)
