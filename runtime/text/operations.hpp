// Every operation that text can use. A new one is a row in one of these tables.
#pragma once

#include <limits>
#include <span>

#include "runtime/text/call.hpp"

namespace lazysparse::detail::text {

inline constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

struct Operation {
  enum class Type : unsigned char { none, optional, required };

  /// A function, an operator, or a method such as ".rows".
  std::string_view name;
  /// Shown when the arguments do not fit.
  std::string_view usage;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Value (*build)(const Call&);
  /// Whether it takes an element type in angle brackets.
  Type type = Type::none;
};

[[nodiscard]] std::span<const Operation> algebra_operations();
[[nodiscard]] std::span<const Operation> elementwise_operations();
[[nodiscard]] std::span<const Operation> reduction_operations();
[[nodiscard]] std::span<const Operation> structure_operations();
[[nodiscard]] std::span<const Operation> factory_operations();

/// `function` of the call's two arguments, entry by entry.
[[nodiscard]] Term map_pair(const Call& call, Function function, Need need, bool swapped = false);

}  // namespace lazysparse::detail::text
