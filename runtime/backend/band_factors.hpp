// The memory for the factors of a tridiagonal matrix.
#pragma once

#include "runtime/backend/sparse_kernels.hpp"
#include "runtime/kernels/band_rows.hpp"

namespace lazysparse::detail {

struct BandFactors final : Opaque {
  BandFactors(Pool& pool, Element element, std::int64_t size)
      : rows(pool, element, 4 * size), exchanged(pool, Element::boolean, size) {}
  [[nodiscard]] std::int64_t bytes() const override { return rows.bytes() + exchanged.bytes(); }

  template <class T>
  [[nodiscard]] BandRows<T> view() const {
    return {rows.buffer.data<BandRow<T>>(), exchanged.buffer.data<bool>(), exchanged.items.size};
  }

  Array rows;
  Array exchanged;
};

}  // namespace lazysparse::detail
