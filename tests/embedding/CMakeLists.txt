# One set of cases for an application with a stream of its own: on the simulated GPU, and on a real one.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_library(embedding_cases OBJECT ${sources})
lazysparse_set_test_options(embedding_cases)

target_sources(planner_tests PRIVATE on_simulated_gpu.cpp)
target_link_libraries(planner_tests PRIVATE embedding_cases)

if(LAZYSPARSE_WITH_CUDA)
  add_executable(embedding_tests on_gpu.cu assignments_test.cu other_streams_test.cu)
  lazysparse_set_compile_options(embedding_tests)
  target_link_libraries(embedding_tests PRIVATE
    embedding_cases test_support test_devices lazysparse::lazysparse doctest::doctest
    CUDA::cudart_static)
  foreach(mode IN ITEMS "" vendor_only deterministic)
    string(JOIN . name embedding_tests ${mode} cuda)
    lazysparse_add_device_test(${name} cuda
      COMMAND embedding_tests ENVIRONMENT LAZYSPARSE_TEST_MODE=${mode})
  endforeach()
  lazysparse_add_device_test(embedding_tests.without_optional.cuda cuda
    COMMAND embedding_tests ENVIRONMENT ${without_them})
  lazysparse_add_device_test(embedding_tests.without_nvrtc.cuda cuda
    COMMAND embedding_tests --source-file=*without_nvrtc*
    ENVIRONMENT LAZYSPARSE_WITHOUT=nvrtc LAZYSPARSE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/no-kernels)
  if(LAZYSPARSE_WITH_CUDSS)
    lazysparse_add_device_test(embedding_tests.fork.cuda cuda
      COMMAND embedding_tests --no-skip --source-file=*fork_after_gpu*
      ENVIRONMENT LAZYSPARSE_WITHOUT=suitesparse)
  endif()
endif()
