# Tests that run once on each back end of this build.

set(LAZYSPARSE_TEST_DEVICES cpu)
if(LAZYSPARSE_WITH_CUDA)
  list(APPEND LAZYSPARSE_TEST_DEVICES cuda)
endif()

# A command that exits with 77 lacks its device or its data: it is skipped, not passed.
function(lazysparse_add_device_test name device)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS ${device} SKIP_RETURN_CODE 77 TIMEOUT 900)
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    LAZYSPARSE_DEVICE=${device}
    LAZYSPARSE_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache
    ${test_ENVIRONMENT})
endfunction()
