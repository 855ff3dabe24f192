# A real GPU whose calls can be made to fail, or to find rubbish in shared memory: the linker leads
# them through the test's own.
add_library(leftovers OBJECT leftovers.cu)
lazysparse_set_compile_options(leftovers)
add_executable(failing_cuda_tests
  failing_libraries.cpp failing_runtime.cpp recovery_test.cpp leftovers_test.cpp
  ../internal/cuda/vendor_bench.cpp ${LAZYSPARSE_OBJECTS})
lazysparse_set_test_options(failing_cuda_tests)
target_link_libraries(failing_cuda_tests PRIVATE
  leftovers test_references test_support test_devices Boost::headers lazysparse_cuda_headers
  ${LAZYSPARSE_LINK_LIBRARIES})
foreach(call IN ITEMS dlsym cudaMalloc cudaFree cudaMemcpyAsync cudaMemsetAsync cudaLaunchKernelExC
    cudaStreamBeginCapture cudaGraphInstantiate cudaGraphExecDestroy cudaGraphLaunch)
  target_link_options(failing_cuda_tests PRIVATE LINKER:--wrap=${call})
endforeach()
lazysparse_add_device_test(failing_cuda_tests.cuda cuda COMMAND failing_cuda_tests)
lazysparse_add_device_test(failing_cuda_tests.vendor_only.cuda cuda
  COMMAND failing_cuda_tests --test-case=*pattern* ENVIRONMENT LAZYSPARSE_TEST_MODE=vendor_only)
lazysparse_add_device_test(failing_cuda_tests.without_optional.cuda cuda
  COMMAND failing_cuda_tests --test-case=*sparse* ENVIRONMENT ${without_them})
