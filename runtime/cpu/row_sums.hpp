// Products of CSR rows with a vector. Every layout sums a row in this order, and so gives the same
// bits.
#pragma once

#include <array>
#include <type_traits>

#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/row_chunks.hpp"

namespace lazysparse::detail::cpu {

/// In double, since the rounding errors of a long row add up.
template <class T, class Term>
[[gnu::noinline]] T long_row_sum(Range entries, Term term) {
  using Sum =
      std::conditional_t<math::is_integer<T>, T, math::TypeOf<double_element(math::element_of<T>)>>;
  constexpr auto add = [](Sum a, auto b) {
    return math::apply<Function::add>(a, math::convert<Sum>(b));
  };
  std::array<Sum, 4> sums{};
  std::int64_t k = entries.begin;
  for (; k + 4 <= entries.end; k += 4) {
    for (int lane = 0; lane < 4; ++lane) sums[lane] = add(sums[lane], term(k + lane));
  }
  for (; k < entries.end; ++k) sums[0] = add(sums[0], term(k));
  return math::convert<T>(add(add(sums[0], sums[1]), add(sums[2], sums[3])));
}

/// Writes the sum of term(entry) over each row, the first to sums[0].
template <class T, class Indices, class Term>
void sum_rows(T* sums, Indices offsets, Range rows, Term term) {
  std::int64_t k = offsets[rows.begin];
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const std::int64_t end = offsets[row + 1];
    T sum{};
    if (end - k >= long_row) [[unlikely]] {
      sum = long_row_sum<T>({k, end}, term);
      k = end;
    }
    for (; k < end; ++k) sum = math::apply<Function::add>(sum, term(k));
    *sums++ = sum;
  }
}

/// The rows' sums of values times vector, the first to sums[0]. A null factor counts as 1.
using RowProduct = void (*)(void* sums, const RowOperand& pattern, const void* values,
                            const void* vector, Range rows);
[[nodiscard]] RowProduct row_product(Element element);

}  // namespace lazysparse::detail::cpu
