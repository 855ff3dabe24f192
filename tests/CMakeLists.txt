enable_language(C)
find_package(doctest REQUIRED)
find_package(valijson REQUIRED)

# Test code is compiled far more often than it is hot.
function(lazysparse_set_test_options target)
  lazysparse_set_compile_options(${target})
  # Files are compiled joined, where the short names of one would shadow those of another.
  target_compile_options(${target} PRIVATE -O0 -Wno-shadow)
  # An exception in a check then fails its whole case.
  target_compile_definitions(${target} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)
  target_link_libraries(${target} PRIVATE
    doctest::doctest fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/context\\.cpp$")
add_library(test_support OBJECT ${support_sources})
lazysparse_set_test_options(test_support)
# The planner's tests have a simulated device in place of this.
add_library(test_devices OBJECT support/context.cpp)
lazysparse_set_test_options(test_devices)

# The references and comparisons of the conformance suite, which other folders use too.
file(GLOB reference_sources CONFIGURE_DEPENDS conformance/*.cpp)
list(FILTER reference_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(test_references OBJECT ${reference_sources})
lazysparse_set_test_options(test_references)

# Builds <folder>_tests and registers it for each device. WITH_DATA adds entries for the doctest
# suite "data", which reads the public matrices in LAZYSPARSE_TEST_DATA. The files that match
# SOLVERS get an entry of their own, which can run beside the rest. INSIDE links the library's
# objects, for tests that call hidden symbols.
function(lazysparse_add_test_program folder)
  cmake_parse_arguments(PARSE_ARGV 1 program "WITH_DATA;INSIDE" "SOLVERS" "LIBRARIES;ENVIRONMENT")
  set(name ${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${reference_sources})
  add_library(${folder}_cases OBJECT ${sources})
  lazysparse_set_test_options(${folder}_cases)
  target_link_libraries(${folder}_cases PRIVATE Boost::headers Eigen3::Eigen)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE
    ${folder}_cases test_support test_devices ${program_LIBRARIES})
  if(program_INSIDE)
    target_sources(${name} PRIVATE ${LAZYSPARSE_OBJECTS})
    target_link_libraries(${name} PRIVATE ${LAZYSPARSE_LINK_LIBRARIES})
  else()
    target_link_libraries(${name} PRIVATE lazysparse::lazysparse)
  endif()

  foreach(device IN LISTS LAZYSPARSE_TEST_DEVICES)
    set(command ${name} --test-suite-exclude=data,large)
    if(program_SOLVERS)
      lazysparse_add_device_test(${name}.solvers.${device} ${device}
        COMMAND ${command} --source-file=${program_SOLVERS} ENVIRONMENT ${program_ENVIRONMENT})
      list(APPEND command --source-file-exclude=${program_SOLVERS})
    endif()
    lazysparse_add_device_test(${name}.${device} ${device}
      COMMAND ${command} ENVIRONMENT ${program_ENVIRONMENT})
    if(program_WITH_DATA)
      lazysparse_add_device_test(${name}.data.${device} ${device}
        COMMAND ${name} --test-suite=data ENVIRONMENT ${program_ENVIRONMENT})
    endif()
  endforeach()
endfunction()

set(files_with_factors *direct*,*solve_*,*lstsq*)
lazysparse_add_test_program(conformance WITH_DATA SOLVERS ${files_with_factors}
  LIBRARIES test_references)
lazysparse_add_test_program(threads LIBRARIES test_references)
if(LAZYSPARSE_WITH_CUDA)
  foreach(mode IN ITEMS vendor_only deterministic)
    lazysparse_add_device_test(conformance_tests.${mode}.cuda cuda
      COMMAND conformance_tests --test-suite-exclude=data,large ENVIRONMENT LAZYSPARSE_TEST_MODE=${mode})
    lazysparse_add_device_test(threads_tests.${mode}.cuda cuda
      COMMAND threads_tests --test-suite-exclude=team ENVIRONMENT LAZYSPARSE_TEST_MODE=${mode})
  endforeach()
endif()

foreach(device IN LISTS LAZYSPARSE_TEST_DEVICES)
  lazysparse_add_device_test(conformance_tests.large.${device} ${device}
    COMMAND conformance_tests --test-suite=large)
endforeach()

# Everything must also work without the optional libraries.
set(without_them LAZYSPARSE_WITHOUT=suitesparse,cudss)
foreach(device IN LISTS LAZYSPARSE_TEST_DEVICES)
  if(LAZYSPARSE_WITH_SUITESPARSE OR (LAZYSPARSE_WITH_CUDSS AND device STREQUAL "cuda"))
    lazysparse_add_device_test(conformance_tests.without_optional.${device} ${device}
      COMMAND conformance_tests --source-file=${files_with_factors} --test-suite-exclude=data,large
      ENVIRONMENT ${without_them})
    lazysparse_add_device_test(conformance_tests.data.without_optional.${device} ${device}
      COMMAND conformance_tests --test-suite=data,large ENVIRONMENT ${without_them})
  endif()
endforeach()

lazysparse_add_test_program(io WITH_DATA INSIDE)

# The kernel cache needs no CUDA, and so is within reach of the sanitizers.
add_library(disk_cache OBJECT ${PROJECT_SOURCE_DIR}/runtime/cuda/rows/disk_cache.cpp)
lazysparse_set_test_options(disk_cache)
set_target_properties(disk_cache PROPERTIES UNITY_BUILD OFF)

file(GLOB host_memory_sources CONFIGURE_DEPENDS host_memory/*.cpp)
add_executable(host_memory_tests ${host_memory_sources})
lazysparse_set_test_options(host_memory_tests)
target_link_libraries(host_memory_tests PRIVATE test_support test_devices lazysparse::lazysparse)
target_compile_definitions(host_memory_tests PRIVATE
  BUILT_WITH_SUITESPARSE=$<BOOL:${LAZYSPARSE_WITH_SUITESPARSE}>)
# A static library with CUDA has the cache's symbols itself.
if(BUILD_SHARED_LIBS OR NOT LAZYSPARSE_WITH_CUDA)
  target_link_libraries(host_memory_tests PRIVATE disk_cache)
endif()
lazysparse_add_device_test(host_memory_tests cpu COMMAND host_memory_tests)
# SuiteSparse is loaded once in a process, so each of these cases needs its own.
foreach(case IN ITEMS before between during after for while with)
  foreach(limit IN ITEMS v d)
    set(name host_memory_tests.ulimit_${limit}.${case})
    lazysparse_add_device_test(${name} cpu
      COMMAND host_memory_tests --no-skip "--test-case=addresses run short ${case} *"
      ENVIRONMENT LAZYSPARSE_TEST_ULIMIT=${limit}
        ASAN_OPTIONS=quarantine_size_mb=0)  # freed blocks would keep their addresses
    set_property(TEST ${name} PROPERTY TIMEOUT 120)
  endforeach()
endforeach()

if(TARGET lazysparse_cli)
  lazysparse_add_test_program(cli WITH_DATA INSIDE
    ENVIRONMENT LAZYSPARSE_CLI=$<TARGET_FILE:lazysparse_cli>)
  add_dependencies(cli_tests lazysparse_cli)
  lazysparse_add_device_test(scipy_round_trip cpu
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/scipy_round_trip.py $<TARGET_FILE:lazysparse_cli>)
endif()

add_subdirectory(browser)
add_subdirectory(docs)
add_subdirectory(c)
add_subdirectory(fortran)
add_subdirectory(fuzz)
add_subdirectory(tools)

lazysparse_add_test_program(internal INSIDE)
if(LAZYSPARSE_WITH_CUDA)
  file(GLOB cuda_test_sources CONFIGURE_DEPENDS internal/cuda/*.cpp)
  add_library(internal_cuda_cases OBJECT ${cuda_test_sources})
  lazysparse_set_test_options(internal_cuda_cases)
  target_link_libraries(internal_cuda_cases PRIVATE Boost::headers lazysparse_cuda_headers)
  target_link_libraries(internal_tests PRIVATE internal_cuda_cases)
  add_library(old_cusparse MODULE internal/cuda/old_cusparse.c)
  target_compile_definitions(internal_cuda_cases PRIVATE OLD_CUSPARSE="$<TARGET_FILE:old_cusparse>")
  add_dependencies(internal_tests old_cusparse)
  add_subdirectory(faked_cuda)
  add_subdirectory(failing_cuda)
else()
  add_executable(disk_cache_tests internal/cuda/rows_disk_cache_test.cpp)
  lazysparse_set_test_options(disk_cache_tests)
  target_link_libraries(disk_cache_tests PRIVATE
    disk_cache test_support test_devices lazysparse::lazysparse)
  lazysparse_add_device_test(disk_cache_tests cpu COMMAND disk_cache_tests)
endif()

# The planner's own tests, and the conformance suite and that of sharing among threads on a
# simulated GPU. Left out there are the cases that make contexts of their own.
file(GLOB planner_sources CONFIGURE_DEPENDS planner/*.cpp)
add_executable(planner_tests ${planner_sources} threads/sharing_test.cpp ${LAZYSPARSE_OBJECTS})
lazysparse_set_test_options(planner_tests)
set_source_files_properties(planner/skipping_lu.cpp PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(threads/sharing_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(planner_tests PRIVATE
  conformance_cases test_references test_support Boost::headers ${LAZYSPARSE_LINK_LIBRARIES})
lazysparse_add_device_test(planner_tests cpu COMMAND planner_tests --test-suite=planner
  ENVIRONMENT LAZYSPARSE_PLANS=${CMAKE_CURRENT_SOURCE_DIR}/planner/plans ${without_them})
set(on_simulated_device planner_tests --test-suite-exclude=data,large,planner)
# The simulated GPU has no cuDSS, so its cost models must not count on one.
lazysparse_add_device_test(conformance_tests.simulated simulated
  COMMAND ${on_simulated_device} --source-file-exclude=*/contexts_test*,*/embedding/*
  ENVIRONMENT LAZYSPARSE_WITHOUT=cudss)
lazysparse_add_device_test(embedding_tests.simulated simulated
  COMMAND ${on_simulated_device} --source-file=*/embedding/*
  ENVIRONMENT LAZYSPARSE_WITHOUT=cudss,nvrtc)
lazysparse_add_device_test(conformance_tests.vendor_only.simulated simulated
  COMMAND ${on_simulated_device} --source-file-exclude=*/contexts_test*
  ENVIRONMENT LAZYSPARSE_TEST_MODE=vendor_only ${without_them})
lazysparse_add_device_test(conformance_tests.deterministic.simulated simulated
  COMMAND planner_tests --source-file=*memory_test*,*stages_test*,*replay_test*
  ENVIRONMENT LAZYSPARSE_TEST_MODE=deterministic)
lazysparse_add_device_test(conformance_tests.unoptimised.simulated simulated
  COMMAND planner_tests --source-file=*random_formulas_test*,*algebra_test*,*structure_test*
  ENVIRONMENT LAZYSPARSE_TEST_MODE=unoptimised)

add_subdirectory(embedding)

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
