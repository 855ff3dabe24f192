// Numbers in text. Like built-in numbers in C++, they take the type of the operand they meet.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lazysparse::detail::text {

/// From here on, a double may be a rounded whole number.
inline constexpr double first_inexact_whole = 0x1p53;

struct Literal {
  std::complex<double> value = {};
  /// Set for whole numbers, exactly, since a seed may have more digits than a double.
  std::optional<std::int64_t> whole = {};
  bool complex = false;
  /// What plans call it, if the user gave it a name.
  std::string name = {};
};

[[nodiscard]] Literal whole_literal(std::int64_t value);
[[nodiscard]] Literal real_literal(double value);

/// Nothing unless `symbol` is +, -, * or /. Division never truncates: 1 / 2 is 0.5.
[[nodiscard]] std::optional<Literal> fold(std::string_view symbol, const Literal& a,
                                          const Literal& b);
[[nodiscard]] Literal negated(const Literal& a);

}  // namespace lazysparse::detail::text
