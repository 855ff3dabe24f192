// A kernel finds in shared memory what the one before it left.
#pragma once

#include <cuda_runtime_api.h>

namespace lazysparse::test {

/// Random 32-bit words among the `choices` numbers from `least` on.
struct Leftovers {
  int least = 0;
  unsigned choices = 1;
  unsigned seed = 0;
};

/// On all multiprocessors of the current GPU.
void leave_in_shared_memory(Leftovers leftovers, cudaStream_t stream);

/// A word that a new kernel finds there. Waits.
int left_in_shared_memory(cudaStream_t stream);

}  // namespace lazysparse::test
