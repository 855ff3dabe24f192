#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <lazysparse/errors.hpp>
#include <utility>

#include "runtime/io/elements.hpp"
#include "runtime/io/messages.hpp"
#include "runtime/text/syntax.hpp"
#include "runtime/text/tokens.hpp"

namespace lazysparse::detail::text {
namespace {

using Kind = Syntax::Kind;

/// As in C++: a higher one binds tighter. 0 for what is not a binary operator.
int precedence(const Token& token) {
  constexpr std::array<std::pair<std::string_view, int>, 12> table{{{"||", 1},
                                                                    {"&&", 2},
                                                                    {"==", 3},
                                                                    {"!=", 3},
                                                                    {"<", 4},
                                                                    {"<=", 4},
                                                                    {">", 4},
                                                                    {">=", 4},
                                                                    {"+", 5},
                                                                    {"-", 5},
                                                                    {"*", 6},
                                                                    {"/", 6}}};
  for (const auto& [symbol, level] : table) {
    if (token.text == symbol) return level;
  }
  return 0;
}

Syntax node(Kind kind, const Token& token) {
  return {.kind = kind,
          .place = token.place,
          .word_place = token.place,
          .word = std::string(token.text)};
}

void adopt(Syntax& parent, Syntax child) {
  parent.place = {std::min(parent.place.begin, child.place.begin),
                  std::max(parent.place.end, child.place.end)};
  parent.children.push_back(std::move(child));
}

// Recursive, as deep as max_nesting allows.
class Parser {
 public:
  explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

  Syntax whole_expression() {
    Syntax root = expression();
    if (peek().text == ")") throw Mistake(peek().place, "this ')' has no '(' to close.");
    if (peek().kind != Token::Kind::end) fail_expecting("an operator");
    return root;
  }

  [[nodiscard]] bool saw_imaginary_number() const { return saw_imaginary_number_; }

 private:
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[next_++]; }
  bool accept(std::string_view text) {
    const bool found = peek().text == text;
    if (found) ++next_;
    return found;
  }
  /// Gives the end of the token.
  std::size_t expect(std::string_view text) {
    if (peek().text != text) fail_expecting(fmt::format("'{}'", text));
    return take().place.end;
  }
  const Token& expect_name() {
    if (peek().kind != Token::Kind::name) fail_expecting("a name");
    return take();
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    const Token& found = peek();
    if (found.kind == Token::Kind::end) {
      throw Mistake(found.place, fmt::format("expected {}, but the expression ends.", wanted));
    }
    throw Mistake(found.place,
                  fmt::format("expected {}, but found {}.{}", wanted, io::excerpt(found.text),
                              found.text == "=" ? " To compare, write ==." : ""));
  }

  /// Operators of one precedence make one chain, so that the tree is only as deep as the nesting.
  Syntax expression(int lowest = 1) {
    Syntax left = operand();
    for (int level = precedence(peek()); level >= lowest; level = precedence(peek())) {
      Syntax chain{.kind = Kind::chain, .place = left.place};
      adopt(chain, std::move(left));
      while (precedence(peek()) == level) {
        Syntax link = node(Kind::link, take());
        adopt(link, expression(level + 1));
        adopt(chain, std::move(link));
      }
      left = std::move(chain);
    }
    return left;
  }

  Syntax operand() {
    if (depth_ > max_nesting) {
      throw Mistake(peek().place,
                    fmt::format("the expression nests deeper than the limit of {}.", max_nesting));
    }
    ++depth_;
    const std::string_view text = peek().text;
    Syntax result = text == "-" || text == "+" || text == "!" ? prefixed() : with_method(primary());
    --depth_;
    return result;
  }

  Syntax prefixed() {
    Syntax call = node(Kind::call, take());
    adopt(call, operand());
    return call;
  }

  Syntax with_method(Syntax object) {
    if (!accept(".")) return object;
    Syntax call = node(Kind::call, expect_name());
    if (call.word == "T" || call.word == "H") {
      throw Mistake(call.place, "write transpose(A) or adjoint(A).");
    }
    call.word.insert(0, 1, '.');
    adopt(call, std::move(object));
    expect("(");
    items(call, ")");
    return call;
  }

  Syntax primary() {
    const Token& first = peek();
    if (first.kind == Token::Kind::name) return name_or_call();
    if (first.kind == Token::Kind::number) {
      Syntax number = node(Kind::number, take());
      number.number = value_of(first);
      saw_imaginary_number_ |= number.number.complex;
      return number;
    }
    if (accept("{")) {
      Syntax list = node(Kind::list, first);
      items(list, "}");
      return list;
    }
    if (!accept("(")) fail_expecting("a name, a number or '('");
    Syntax inner = expression();
    inner.place = {first.place.begin, expect(")")};
    return inner;
  }

  Syntax name_or_call() {
    Syntax result = node(Kind::name, take());
    const std::string_view second = peek(1).text;
    if (peek().text == "<" && (second == "float" || second == "double" || second == "complex")) {
      take();
      result.type = element_type();
      expect(">");
      expect("(");
    } else if (!accept("(")) {
      return result;
    }
    result.kind = Kind::call;
    items(result, ")");
    return result;
  }

  Element element_type() {
    const bool complex = accept("complex");
    if (complex) expect("<");
    const bool single = accept("float");
    if (!single && !accept("double")) fail_expecting("float or double");
    if (complex) expect(">");
    return io::field_element(single, complex);
  }

  void items(Syntax& parent, std::string_view closer) {
    for (bool first = true; peek().text != closer; first = false) {
      if (!first && !accept(",")) fail_expecting(fmt::format("',' or '{}'", closer));
      adopt(parent, parent.kind == Kind::list && accept(".") ? option() : expression());
    }
    parent.place.end = expect(closer);
  }

  Syntax option() {
    Syntax result = node(Kind::option, expect_name());
    expect("=");
    adopt(result, expression());
    return result;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  bool saw_imaginary_number_ = false;
};

}  // namespace

Formula parse(std::string_view source) {
  if (source.size() > max_expression_length) {
    throw InputError(fmt::format("the expression has {} characters, above the limit of {}.",
                                 source.size(), max_expression_length));
  }
  try {
    Parser parser(source);
    Syntax root = parser.whole_expression();
    return {std::string(source), std::move(root), parser.saw_imaginary_number()};
  } catch (const Mistake& mistake) {
    throw InputError(point_at(source, mistake.place(), mistake.what()));
  }
}

}  // namespace lazysparse::detail::text
