# The remaining arguments make the example small enough for a test.
function(lazysparse_add_example name)
  add_executable(${name} ${name}.cpp)
  lazysparse_set_compile_options(${name})
  target_link_libraries(${name} PRIVATE lazysparse::lazysparse)
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    lazysparse_add_smoke_test(example.${name} ${name} ${ARGN})
  endif()
endfunction()

lazysparse_add_example(headline 100)
