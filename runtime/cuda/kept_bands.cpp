#include "runtime/cuda/kept_bands.hpp"

namespace lazysparse::detail::cuda {

OpaquePtr keep_bands(Resources on, ArrayRef bands) {
  const std::int64_t size = bands.size / 3;
  require_indexable("a tridiagonal solve", size, narrow_index_limit);
  auto kept = std::make_shared<KeptBands>(on.pool, bands.element, size);
  const auto* from = static_cast<const std::byte*>(bands.data);
  for (const Array* band : {&kept->left, &kept->middle, &kept->right}) {
    on.gpu.copy(band->items.data, from, band->items.bytes());
    from += band->items.bytes();
  }
  return kept;
}

}  // namespace lazysparse::detail::cuda
