#include "runtime/cpu/row_sums.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// Whether the first of these entries reach further into the vector than a core's cache does.
template <class T, class Indices>
bool is_scattered(Indices columns, Range entries) {
  constexpr std::int64_t sample = 16;
  constexpr std::int64_t cache_bytes = 1 << 20;
  if (entries.size() < sample) return false;
  std::int64_t least = columns[entries.begin];
  std::int64_t greatest = least;
  for (std::int64_t k = entries.begin + 1; k < entries.begin + sample; ++k) {
    least = std::min<std::int64_t>(least, columns[k]);
    greatest = std::max<std::int64_t>(greatest, columns[k]);
  }
  return greatest - least > cache_bytes / std::int64_t{sizeof(T)};
}

template <class T, class Indices>
void multiply_csr(T* sums, Csr<Indices> pattern, const T* values, const T* x, Range rows) {
  const Indices columns = pattern.columns;
  const Range entries{pattern.offsets[rows.begin], pattern.offsets[rows.end]};
  constexpr std::int64_t far_ahead = 64;
  if (values != nullptr && x != nullptr && entries.end + far_ahead <= pattern.entries &&
      is_scattered<T>(columns, entries)) {
    // Uneven rows defeat branch prediction, and with it the processor's own running ahead.
    sum_rows(sums, pattern.offsets, rows, [=](std::int64_t k) {
      __builtin_prefetch(x + columns[k + far_ahead]);
      return math::apply<Function::multiply>(values[k], x[columns[k]]);
    });
  } else if (values != nullptr && x != nullptr) {
    sum_rows(sums, pattern.offsets, rows, [=](std::int64_t k) {
      return math::apply<Function::multiply>(values[k], x[columns[k]]);
    });
  } else if (x != nullptr) {
    // Rows of one or two entries, as when a matrix is assembled, keep too few loads in flight.
    constexpr std::int64_t ahead = 32;
    sum_rows(sums, pattern.offsets, rows, [=](std::int64_t k) {
      if (k + ahead < pattern.entries) __builtin_prefetch(x + columns[k + ahead]);
      return x[columns[k]];
    });
  } else {
    sum_rows(sums, pattern.offsets, rows,
             [=](std::int64_t k) { return values != nullptr ? values[k] : math::convert<T>(1); });
  }
}

template <class T>
void multiply_rows(void* sums, const RowOperand& pattern, const void* values, const void* vector,
                   Range rows) {
  const auto multiply = [&](auto csr) {
    multiply_csr(static_cast<T*>(sums), csr, static_cast<const T*>(values),
                 static_cast<const T*>(vector), rows);
  };
  pattern.wide ? multiply(any_csr(pattern)) : multiply(narrow_csr(pattern));
}

}  // namespace

RowProduct row_product(Element element) {
  return with_number(element, []<class T>(T) -> RowProduct { return multiply_rows<T>; });
}

}  // namespace lazysparse::detail::cpu
