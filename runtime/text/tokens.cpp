#include "runtime/text/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/io/messages.hpp"
#include "runtime/text/syntax.hpp"

namespace lazysparse::detail::text {
namespace {

using namespace std::string_view_literals;

// Longer ones first.
constexpr std::array symbols{"<="sv, ">="sv, "=="sv, "!="sv, "&&"sv, "||"sv, "+"sv,
                             "-"sv,  "*"sv,  "/"sv,  "<"sv,  ">"sv,  "!"sv,  "("sv,
                             ")"sv,  "{"sv,  "}"sv,  ","sv,  "."sv,  "="sv};
constexpr std::array qualifiers{"ls::"sv, "lazysparse::"sv, "std::"sv, "Method::"sv,
                                "Preconditioner::"sv};

/// What MATLAB and NumPy users type.
struct Habit {
  std::string_view text;
  std::string_view advice;
};
constexpr std::array habits{
    Habit{"'", "Write transpose(A) or adjoint(A)."},
    Habit{".'", "Write transpose(A)."},
    Habit{"\\", "Write solve(A, b)."},
    Habit{"@", "The matrix product is A * B."},
    Habit{".*", "Write hadamard(a, b)."},
    Habit{"./", "Write divide(a, b)."},
    Habit{".^", "Write pow(x, p)."},
    Habit{"**", "Write pow(x, p) for entries, or A * A for a matrix."},
    Habit{"^", "Write pow(x, p) for entries, A * A for a matrix, or transpose(A)."},
    Habit{"[", "Lists go in braces, as in {1, 2, 3} and slice(x, {0, 5})."},
    Habit{"&", "Write &&."},
    Habit{"|", "Write ||."},
    Habit{"~", "Write ! or !=."}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_name(char c) { return is_letter(c) || is_digit(c); }

std::string_view scan_name(std::string_view rest) {
  for (const std::string_view qualifier : qualifiers) {
    if (rest.starts_with(qualifier) && rest.size() > qualifier.size() &&
        is_letter(rest[qualifier.size()])) {
      rest.remove_prefix(qualifier.size());
    }
  }
  return {rest.begin(), std::ranges::find_if_not(rest, continues_name)};
}

/// Takes letters too, so that 2x is one bad number rather than two good tokens.
std::string_view scan_number(std::string_view rest) {
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool after_e = rest[length - 1] == 'e' || rest[length - 1] == 'E';
    if (!continues_name(c) && c != '.' && !(after_e && (c == '+' || c == '-'))) break;
  }
  return rest.substr(0, length);
}

std::string_view scan_symbol(std::string_view rest, std::size_t begin) {
  for (const auto& [text, advice] : habits) {
    if (rest.starts_with(text) && !rest.starts_with("&&") && !rest.starts_with("||")) {
      throw Mistake({begin, begin + text.size()},
                    fmt::format("there is no operator {} here. {}", text, advice));
    }
  }
  for (const std::string_view symbol : symbols) {
    if (rest.starts_with(symbol)) return rest.substr(0, symbol.size());
  }
  const bool ascii = static_cast<unsigned char>(rest[0]) <= '~';
  throw Mistake({begin, begin + 1},
                ascii ? fmt::format("unexpected character {}.", io::excerpt(rest.substr(0, 1)))
                      : "this character is not plain ASCII. Was it pasted? Type it again.");
}

Token scan(std::string_view source, std::size_t begin) {
  const std::string_view rest = source.substr(begin);
  const auto token = [&](Token::Kind kind, std::string_view text) {
    const auto end = static_cast<std::size_t>(text.data() - source.data()) + text.size();
    return Token{kind, text, {begin, end}};
  };
  if (is_letter(rest[0])) return token(Token::Kind::name, scan_name(rest));
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return token(Token::Kind::number, scan_number(rest));
  }
  return token(Token::Kind::symbol, scan_symbol(rest, begin));
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<Token> tokens;
  for (auto next = source.find_first_not_of(blanks); next != std::string_view::npos;
       next = source.find_first_not_of(blanks, tokens.back().place.end)) {
    tokens.push_back(scan(source, next));
  }
  tokens.push_back({Token::Kind::end, {}, {source.size(), source.size()}});
  return tokens;
}

Literal value_of(const Token& number) {
  const bool imaginary = number.text.ends_with('i');
  const char* begin = number.text.data();
  const char* end = begin + number.text.size() - (imaginary ? 1 : 0);
  std::int64_t whole = 0;
  if (const auto [stop, error] = std::from_chars(begin, end, whole);
      error == std::errc{} && stop == end && !imaginary) {
    return whole_literal(whole);
  }
  double value = 0;
  const auto [stop, error] = std::from_chars(begin, end, value);
  if (stop != end) {
    throw Mistake(number.place,
                  fmt::format("{} is not a number. Numbers look like 12, 1.5e-3 or 2i, and a "
                              "product needs its *.",
                              io::excerpt(number.text)));
  }
  if (error != std::errc{}) {
    throw Mistake(number.place, "this number is outside the range of double precision.");
  }
  return imaginary ? Literal{.value = {0, value}, .complex = true} : real_literal(value);
}

bool is_name(std::string_view word) {
  return !word.empty() && is_letter(word[0]) && std::ranges::all_of(word, continues_name);
}

}  // namespace lazysparse::detail::text
