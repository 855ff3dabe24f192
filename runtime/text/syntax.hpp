// The expression language as text: its syntax tree, and the parser.
#pragma once

#include <cstddef>
#include <lazysparse/detail/vocabulary.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/text/literal.hpp"
#include "runtime/text/mistake.hpp"

namespace lazysparse::detail::text {

/// Parentheses, calls, braces and prefix operators inside one another. A long sum is one level.
inline constexpr int max_nesting = 200;
inline constexpr std::size_t max_expression_length = 1'000'000;

struct Syntax {
  enum class Kind : unsigned char {
    number,
    name,
    /// `word` is a function, a method such as ".rows", or a prefix operator.
    call,
    /// A first operand, then links, applied from left to right.
    chain,
    /// `word` is a binary operator, and the one child its right operand.
    link,
    /// {a, b, c}
    list,
    /// .word = child
    option,
  };

  Kind kind = Kind::number;
  /// All of it, and the name or operator alone.
  Place place = {};
  Place word_place = {};
  std::string word = {};
  Literal number = {};
  /// Of a call such as cast<float>(x).
  std::optional<Element> type = {};
  std::vector<Syntax> children = {};
};

struct Formula {
  std::string source;
  Syntax root;
  bool has_imaginary_number = false;
};

/// Throws InputError, with a caret under the mistake.
[[nodiscard]] Formula parse(std::string_view source);

/// Whether a formula can refer to a value by this text.
[[nodiscard]] bool is_name(std::string_view word);

}  // namespace lazysparse::detail::text
