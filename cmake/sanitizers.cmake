# Makes a sanitized build quick to compile and to run. The presets of the sanitizers include this.

function(lazysparse_speed_up_sanitized_build)
  set(layers_with_compiler_headers runtime solvers text c)

  foreach(layer IN ITEMS cpu host_solvers)
    target_compile_options(lazysparse_${layer} PRIVATE
      -O1 -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/not_sanitized.txt)
  endforeach()
  # The whole suite plans so often that this repays its compile time. The tests of threads do not.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
    foreach(layer IN ITEMS compiler ${layers_with_compiler_headers})
      target_compile_options(lazysparse_${layer} PRIVATE -O1)
    endforeach()
  endif()

  # The common headers are much of the work. This layer defines no macro of its own.
  target_precompile_headers(lazysparse_compiler PRIVATE
    <algorithm> <map> <mutex> <numeric> <set> <unordered_map> <fmt/format.h> <fmt/ranges.h>
    <lazysparse/lazysparse.hpp> ${PROJECT_SOURCE_DIR}/compiler/program.hpp)
  foreach(layer IN LISTS layers_with_compiler_headers)
    target_precompile_headers(lazysparse_${layer} REUSE_FROM lazysparse_compiler)
  endforeach()
endfunction()

cmake_language(DEFER CALL lazysparse_speed_up_sanitized_build)
