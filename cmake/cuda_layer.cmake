# runtime/cuda/. Only it and runtime/context.cpp are compiled differently from a CPU-only build.

# Each comes after those it includes.
set(kernel_headers
  include/lazysparse/detail/vocabulary.hpp
  runtime/kernels/row_operand.hpp
  runtime/kernels/numbers.hpp
  runtime/kernels/sorted_search.hpp
  runtime/kernels/complex_math.hpp
  runtime/kernels/random_stream.hpp
  runtime/kernels/scalar_math.hpp
  runtime/kernels/accumulator.hpp
  runtime/cuda/device/row_task.hpp
  runtime/cuda/device/slice_format.hpp
  runtime/cuda/device/row_access.cuh
  runtime/cuda/device/row_products.cuh
  runtime/cuda/device/packed_product.cuh
  runtime/cuda/device/grid_reduction.cuh
  runtime/cuda/device/row_kernel.cuh)
list(TRANSFORM kernel_headers PREPEND ${PROJECT_SOURCE_DIR}/)
set(embedded_headers ${PROJECT_BINARY_DIR}/generated/kernel_headers.hpp)
add_custom_command(OUTPUT ${embedded_headers}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${kernel_headers}" -DOUTPUT=${embedded_headers}
          -P ${CMAKE_CURRENT_LIST_DIR}/embed_kernel_headers.cmake
  DEPENDS ${kernel_headers} ${CMAKE_CURRENT_LIST_DIR}/embed_kernel_headers.cmake
  COMMENT "Embedding the headers of generated kernels"
  VERBATIM)
add_custom_target(lazysparse_kernel_headers DEPENDS ${embedded_headers})

# cuSPARSE, cuSOLVER, cuBLAS and NVRTC are loaded at first use, so only their headers are needed.
add_library(lazysparse_cuda_headers INTERFACE)
add_dependencies(lazysparse_cuda_headers lazysparse_kernel_headers)
target_include_directories(lazysparse_cuda_headers INTERFACE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(lazysparse_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(lazysparse_cuda_headers INTERFACE
  LAZYSPARSE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")

file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS runtime/cuda/*.cpp runtime/cuda/*.cu)
file(GLOB cudss_sources CONFIGURE_DEPENDS runtime/cuda/cudss/*.cpp)
list(FILTER cuda_sources EXCLUDE REGEX "/runtime/cuda/cudss/")
lazysparse_add_layer(lazysparse_cuda -O1 ${cuda_sources})
target_link_libraries(lazysparse_cuda PRIVATE lazysparse_cuda_headers)

lazysparse_add_layer(lazysparse_cudss -O1 ${cudss_sources})
target_link_libraries(lazysparse_cudss PRIVATE lazysparse_cuda_headers lazysparse_cudss_headers)

set_property(SOURCE runtime/context.cpp APPEND PROPERTY COMPILE_DEFINITIONS LAZYSPARSE_WITH_CUDA)
list(APPEND LAZYSPARSE_LINK_LIBRARIES $<LINK_ONLY:CUDA::cudart_static>)
