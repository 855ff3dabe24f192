# cmake -DCOMPILE=command -DSOURCE=file -DCASE=name -P: succeeds only if the block
#   #if defined(name)  // expect: text
# fails to compile, with that text in the compiler's output.

file(READ ${SOURCE} source_text)
if(NOT source_text MATCHES "defined\\(${CASE}\\)[ \n]*// expect: ([^\n]+)")
  message(FATAL_ERROR "${CASE} has no '// expect: text' comment in ${SOURCE}")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} -D${CASE} ${SOURCE}
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(status EQUAL 0)
  message(FATAL_ERROR "${CASE} compiled, but should have failed with: ${expected}")
endif()

# Quoted source lines do not count as the compiler's words.
string(REGEX REPLACE "\n *[0-9]+ \\|[^\n]*" "" diagnostics "${output}")
string(FIND "${diagnostics}" "${expected}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "${CASE} should have failed with: ${expected}\nIt failed with:\n${output}")
endif()
