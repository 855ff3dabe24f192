# The status of run_if_device around a program that exits with 3.
function(lazysparse_test_run_if_device name device required status)
  add_test(NAME run_if_device.${name}
    COMMAND sh -c "\"$0\" /bin/sh -c 'exit 3'; test $? = ${status}" $<TARGET_FILE:run_if_device>)
  set_property(TEST run_if_device.${name} PROPERTY ENVIRONMENT
    LAZYSPARSE_DEVICE=${device} LAZYSPARSE_REQUIRE_GPU=${required})
endfunction()

lazysparse_test_run_if_device(runs_with_its_device cpu "" 3)
lazysparse_test_run_if_device(skips_without_its_device cuda:99 "" 77)
lazysparse_test_run_if_device(never_skips_if_a_gpu_is_required cuda:99 1 3)

if(LAZYSPARSE_WITH_CUDA)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/sanitize_gpu sanitize_gpu)
  lazysparse_add_device_test(sanitize_gpu cpu
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/sanitize_gpu_test.py $<TARGET_FILE:io_tests>)
endif()
