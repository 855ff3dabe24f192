// A tridiagonal matrix on a GPU. No factors are kept, so each solve starts from the bands.
// Only wide blocks could use them, and the cache fixes an entry's size before any block comes.
#pragma once

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

struct KeptBands final : Opaque {
  KeptBands(Pool& pool, Element element, std::int64_t size)
      : left(pool, element, size), middle(pool, element, size), right(pool, element, size) {}
  [[nodiscard]] std::int64_t bytes() const override { return 3 * middle.bytes(); }
  [[nodiscard]] std::int64_t size() const { return middle.items.size; }

  Array left;
  Array middle;
  Array right;
};

[[nodiscard]] OpaquePtr keep_bands(Resources on, ArrayRef bands);

}  // namespace lazysparse::detail::cuda
