# The language, warnings and include root of every target here. None of it reaches a user's target.
function(lazysparse_set_compile_options target)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

  set(cxx -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
  # CMake 3.25.1 rejects CUDA_STANDARD 20. The host code that nvcc generates is not pedantic.
  set(cuda -std=c++20 --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-Wshadow)
  # Fast math, if an enclosing project asks for it, would remove the checks for NaN and lose digits.
  list(APPEND cxx -fno-fast-math)
  list(APPEND cuda --ftz=false --prec-div=true --prec-sqrt=true)
  # Without errno, loops that call sqrt can be vectorised. Results do not change.
  list(APPEND cxx -fno-math-errno)
  if(LAZYSPARSE_WERROR)
    list(APPEND cxx -Werror)
    list(APPEND cuda -Werror=all-warnings -Xcompiler=-Werror)
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()

# Compiles the .cpp files of each folder as one. They are small and share large headers, so this is
# several times quicker, for clang-tidy too. Names in unnamed namespaces must differ within a folder.
function(lazysparse_join_folders target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
