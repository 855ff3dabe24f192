#pragma once

#include <cuda_runtime_api.h>

/// Defines what the linker puts in place of a call that the program's CMakeLists.txt lists.
#define IN_PLACE_OF(call, parameters)                      \
  cudaError_t fake_##call parameters asm("__wrap_" #call); \
  cudaError_t fake_##call parameters
