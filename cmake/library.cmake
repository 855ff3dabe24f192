# The library, made of one object library a layer so that each sees only what it may depend on.

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# What the objects need at link time. The command line and some tests link the same objects.
set(LAZYSPARSE_OBJECTS "")
set(LAZYSPARSE_LINK_LIBRARIES fmt::fmt OpenMP::OpenMP_CXX Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})

# Only a layer that loops over data is worth the time of full optimisation.
function(lazysparse_add_layer target optimisation)
  add_library(${target} OBJECT ${ARGN})
  lazysparse_set_compile_options(${target})
  lazysparse_join_folders(${target})
  target_compile_options(${target} PRIVATE
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<CONFIG:Debug>>>:${optimisation}>)
  target_link_libraries(${target} PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
  set(LAZYSPARSE_OBJECTS ${LAZYSPARSE_OBJECTS} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS compiler/*.cpp)
lazysparse_add_layer(lazysparse_compiler -O1 ${compiler_sources})

file(GLOB runtime_sources CONFIGURE_DEPENDS
  runtime/*.cpp runtime/backend/*.cpp runtime/execution/*.cpp runtime/io/*.cpp runtime/language/*.cpp
  runtime/loading/*.cpp runtime/memory/*.cpp runtime/views/*.cpp)
lazysparse_add_layer(lazysparse_runtime -O2 ${runtime_sources})
target_link_libraries(lazysparse_runtime PRIVATE ZLIB::ZLIB)

file(GLOB_RECURSE solver_sources CONFIGURE_DEPENDS runtime/solvers/*.cpp)
file(GLOB_RECURSE host_solver_sources CONFIGURE_DEPENDS runtime/solvers/host/*.cpp)
list(REMOVE_ITEM solver_sources ${host_solver_sources})
lazysparse_add_layer(lazysparse_solvers -O1 ${solver_sources})
lazysparse_add_layer(lazysparse_host_solvers -O2 ${host_solver_sources})
target_link_libraries(lazysparse_host_solvers PRIVATE lazysparse_suitesparse_headers)

# Only this layer, lazysparse_cudss and the host's solvers depend on what else the build has found.
lazysparse_add_layer(lazysparse_presence -O1 runtime/loading/presence/presence.cpp)
target_link_libraries(lazysparse_presence PRIVATE
  lazysparse_cudss_headers lazysparse_suitesparse_headers)

file(GLOB text_sources CONFIGURE_DEPENDS runtime/text/*.cpp)
lazysparse_add_layer(lazysparse_text -O1 ${text_sources})
file(GLOB c_sources CONFIGURE_DEPENDS runtime/c/*.cpp)
lazysparse_add_layer(lazysparse_c -O1 ${c_sources})

file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS runtime/cpu/*.cpp)
lazysparse_add_layer(lazysparse_cpu -O3 ${cpu_sources})

foreach(layer IN ITEMS lazysparse_cpu lazysparse_host_solvers)
  target_link_libraries(${layer} PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
  # Eigen's own threads would ignore the count that a context was given.
  target_compile_definitions(${layer} PRIVATE EIGEN_DONT_PARALLELIZE)
endforeach()

if(LAZYSPARSE_WITH_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda_layer.cmake)
endif()

add_library(lazysparse ${LAZYSPARSE_OBJECTS})
add_library(lazysparse::lazysparse ALIAS lazysparse)
set_target_properties(lazysparse PROPERTIES
  LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(lazysparse PUBLIC cxx_std_20)
# As an option, since CMake knows the feature cuda_std_20 for nvcc only from 3.25.2.
target_compile_options(lazysparse INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>)
target_include_directories(lazysparse PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lazysparse PRIVATE ${LAZYSPARSE_LINK_LIBRARIES})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  target_link_options(lazysparse PRIVATE LINKER:--version-script=${exports})
  set_property(TARGET lazysparse APPEND PROPERTY LINK_DEPENDS ${exports})
endif()

# A compiled Fortran module suits only one compiler, so users compile this themselves.
set(lazysparse_FORTRAN_SOURCE ${PROJECT_SOURCE_DIR}/include/lazysparse/lazysparse.f90
    CACHE INTERNAL "The source of the Fortran module")
