#pragma once

#include <string_view>
#include <vector>

#include "runtime/text/literal.hpp"
#include "runtime/text/mistake.hpp"

namespace lazysparse::detail::text {

struct Token {
  enum class Kind : unsigned char { name, number, symbol, end };

  Kind kind = Kind::end;
  /// Part of the source. A name has lost its qualifiers: ls::Method::cg is cg.
  std::string_view text;
  Place place;
};

/// The last token is of kind `end`. Throws Mistake.
[[nodiscard]] std::vector<Token> tokenize(std::string_view source);

/// The value of a number token, such as 12, 1e-3 or 2.5i. Throws Mistake.
[[nodiscard]] Literal value_of(const Token& number);

}  // namespace lazysparse::detail::text
