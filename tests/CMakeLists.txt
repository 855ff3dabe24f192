find_package(doctest REQUIRED)

# Test code is compiled far more often than it is hot.
function(lazysparse_set_test_options target)
  lazysparse_set_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE
    doctest::doctest fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT ${support_sources})
lazysparse_set_test_options(test_support)

# Builds <folder>_tests and registers it for each device. WITH_DATA adds entries for the doctest
# suite "data", which reads the public matrices in LAZYSPARSE_TEST_DATA.
function(lazysparse_add_test_program folder)
  cmake_parse_arguments(PARSE_ARGV 1 program "WITH_DATA" "" "LIBRARIES;ENVIRONMENT")
  set(name ${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  lazysparse_set_test_options(${name})
  target_link_libraries(${name} PRIVATE test_support ${program_LIBRARIES})

  foreach(device IN LISTS LAZYSPARSE_TEST_DEVICES)
    lazysparse_add_device_test(${name}.${device} ${device}
      COMMAND ${name} --test-suite-exclude=data ENVIRONMENT ${program_ENVIRONMENT})
    if(program_WITH_DATA)
      lazysparse_add_device_test(${name}.data.${device} ${device}
        COMMAND ${name} --test-suite=data ENVIRONMENT ${program_ENVIRONMENT})
    endif()
  endforeach()
endfunction()

lazysparse_add_test_program(conformance WITH_DATA LIBRARIES lazysparse::lazysparse)
if(LAZYSPARSE_WITH_CUDA)
  foreach(mode IN ITEMS vendor_only deterministic)
    lazysparse_add_device_test(conformance_tests.${mode}.cuda cuda
      COMMAND conformance_tests --test-suite-exclude=data ENVIRONMENT LAZYSPARSE_TEST_MODE=${mode})
  endforeach()
endif()

lazysparse_add_test_program(io WITH_DATA LIBRARIES lazysparse::lazysparse)

if(TARGET lazysparse_cli)
  lazysparse_add_test_program(cli WITH_DATA LIBRARIES lazysparse_text lazysparse::lazysparse
    ENVIRONMENT LAZYSPARSE_CLI=$<TARGET_FILE:lazysparse_cli>)
  add_dependencies(cli_tests lazysparse_cli)
endif()

# These call hidden symbols, so they link the library's objects.
lazysparse_add_test_program(internal LIBRARIES Boost::headers ${LAZYSPARSE_LINK_LIBRARIES})
if(TARGET internal_tests)
  target_sources(internal_tests PRIVATE ${LAZYSPARSE_OBJECTS})
  set_target_properties(internal_tests PROPERTIES LINKER_LANGUAGE CXX)
  file(GLOB cuda_test_sources CONFIGURE_DEPENDS internal/cuda/*.cpp)
  if(LAZYSPARSE_WITH_CUDA AND cuda_test_sources)
    add_library(internal_cuda_tests OBJECT ${cuda_test_sources})
    lazysparse_set_test_options(internal_cuda_tests)
    target_link_libraries(internal_cuda_tests PRIVATE Boost::headers lazysparse_cuda_headers)
    target_link_libraries(internal_tests PRIVATE internal_cuda_tests)
  endif()
endif()

# One test for each case of misuse.cpp, and one that the file is otherwise valid.
set(misuse ${CMAKE_CURRENT_SOURCE_DIR}/compile_fail/misuse.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${misuse})
set(check_syntax ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include)
add_test(NAME compile_fail.valid_without_a_case COMMAND ${check_syntax} ${misuse})

file(READ ${misuse} misuse_text)
string(REGEX MATCHALL "\n#(el)?if defined\\([A-Za-z0-9_]+\\)" case_lines "${misuse_text}")
foreach(line IN LISTS case_lines)
  string(REGEX REPLACE ".*\\((.*)\\)" "\\1" case "${line}")
  string(TOLOWER ${case} case_name)
  add_test(NAME compile_fail.${case_name}
    COMMAND ${CMAKE_COMMAND} "-DCOMPILE=${check_syntax}" -DSOURCE=${misuse} -DCASE=${case}
            -P ${PROJECT_SOURCE_DIR}/cmake/expect_compile_error.cmake)
endforeach()
