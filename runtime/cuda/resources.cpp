#include "runtime/cuda/resources.hpp"

#include <fmt/format.h>

#include <lazysparse/errors.hpp>

namespace lazysparse::detail::cuda {

void Resources::fill(void* to, int byte, std::int64_t bytes) const {
  if (bytes > 0) gpu.check(cudaMemsetAsync(to, byte, bytes, gpu.stream()), "cudaMemsetAsync");
}

std::shared_ptr<Pattern> Resources::empty_pattern(std::int64_t rows, std::int64_t cols) const {
  auto pattern = std::make_shared<Pattern>(pool, rows, cols, 0);
  clear({pattern->offsets.data(), rows + 1, pattern->index});
  return pattern;
}

void require_indexable(std::string_view operation, std::int64_t entries, std::int64_t most) {
  if (entries <= most) return;
  throw InputError(fmt::format(
      "{}: index overflow. On a GPU it takes at most {} entries, and there are {}. Split the "
      "matrix, or use the CPU.",
      operation, most, entries));
}

}  // namespace lazysparse::detail::cuda
