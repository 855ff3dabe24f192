# The CUDA back end itself with no GPU: the linker replaces the calls that these tests reach.
add_executable(faked_cuda_tests
  signals_test.cpp stored_kernels_test.cpp two_devices_test.cpp ${LAZYSPARSE_OBJECTS})
lazysparse_set_test_options(faked_cuda_tests)
target_link_libraries(faked_cuda_tests PRIVATE
  test_support test_devices Boost::headers lazysparse_cuda_headers ${LAZYSPARSE_LINK_LIBRARIES})
foreach(call IN ITEMS GetDeviceCount GetDeviceProperties InitDevice GetDevice SetDevice
    FuncGetAttributes StreamCreateWithFlags StreamSynchronize StreamDestroy Malloc Free MemcpyAsync
    LibraryLoadData LibraryGetKernel GetLastError)
  target_link_options(faked_cuda_tests PRIVATE LINKER:--wrap=cuda${call})
endforeach()
lazysparse_add_device_test(faked_cuda_tests cpu COMMAND faked_cuda_tests)
