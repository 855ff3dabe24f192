#include "runtime/language/negative_zeros.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/language/transfer.hpp"

namespace lazysparse::detail {
namespace {

template <class Real>
std::vector<Real> parts_of_values(const Term& matrix, std::int64_t parts) {
  std::vector<Real> numbers(untyped::stored_entries(matrix) * parts);
  untyped::read_values(matrix, numbers.data());
  return numbers;
}

template <class Real>
Term assemble_with_signs(const Assembler& assemble, Element element, RawArray values) {
  const std::int64_t parts = is_complex_element(element) ? 2 : 1;
  const std::span given(static_cast<const Real*>(values.data), values.size * parts);
  const auto is_other = [](Real number) { return number != 0 || !std::signbit(number); };
  Term matrix = assemble(values);
  if (std::ranges::all_of(given, is_other)) return matrix;

  // The same sort, which is cached by now, counts the other terms of each sum.
  std::vector<Real> marks(given.size());
  std::ranges::transform(given, marks.begin(), is_other);
  const auto others = parts_of_values<Real>(assemble({marks.data(), values.size}), parts);
  auto sums = parts_of_values<Real>(matrix, parts);
  for (std::size_t k = 0; k < sums.size(); ++k) {
    if (others[k] == 0) sums[k] = -Real{0};
  }
  matrix.node()->results.front().values =
      upload(*engine_of(matrix), element, sums.data(), std::ssize(sums) / parts);
  return matrix;
}

}  // namespace

Term keeping_negative_zeros(const Assembler& assemble, Element element, RawArray values) {
  const QuietArithmetic quiet;
  return is_single(element) ? assemble_with_signs<float>(assemble, element, values)
                            : assemble_with_signs<double>(assemble, element, values);
}

}  // namespace lazysparse::detail
