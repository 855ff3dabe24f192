#include "tests/cli/language.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

class Mistakes : public LanguageInputs {
 public:
  /// `marked` is the expression, with a $ before the place where the caret belongs.
  template <class Exception = InputError>
  void check(std::string marked, std::string_view advice) const {
    const std::size_t column = marked.find('$');
    const std::string source = marked.erase(column, 1);
    const std::string message = message_of<Exception>([&] { return term_for(source); });
    CAPTURE(source);
    CAPTURE(message);
    CHECK(contains(message, advice));
    CHECK(contains(message, "\n  " + source + "\n  " + std::string(column, ' ') + '^'));
  }
};

TEST_CASE_FIXTURE(Mistakes, "syntax") {
  check("$", "the expression ends");
  check("solve(A, x$", "',' or ')'");
  check("A * x$)", "no '('");
  check("A $x", "an operator");
  check("A * $* x", "expected a name");
  check("x $= y", "==");
  check("$2x", "needs its *");
  check("$1e999", "range");
  check("x $# y", "'#'");
  check("cast<complex<$int>>(x)", "float or double");
}

TEST_CASE_FIXTURE(Mistakes, "habits from other languages") {
  check("A$' * x", "transpose(A)");
  check("A.$T * x", "transpose(A)");
  check("A $\\ x", "solve(A, b)");
  check("x $.* y", "hadamard");
  check("$inv(A) * x", "solve(A, b)");
  check("A + $I", "identity(n)");
  check("identity($rows(A))", "A.rows()");
}

TEST_CASE_FIXTURE(Mistakes, "names") {
  check("$a * x", "Did you mean 'A'?");
  check("A * $w", "The inputs are named A, D, mu");
  check("$tranpsose(A)", "Did you mean 'transpose'?");
  check("A.$rowz()", "Did you mean '.rows'?");
  check("$A(x)", "a value, not a function");
  check("solve(A, x, {.$tolerence = 1})", "Did you mean 'tolerance'?");
  check("solve(A, x, {.initial_guess = $x0})", "unknown name 'x0'");
  check("solve(A, x, {.method = $choleski})", "Did you mean 'cholesky'?");
}

TEST_CASE_FIXTURE(Mistakes, "arguments") {
  check("$solve(A)", "too few arguments. Write solve(A, b)");
  check("$norm(x, 1)", "too many arguments");
  check("$max(x)", "max_value");
  check("$cast(x)", "needs a type");
  check("$norm<float>(x)", "takes no type");
  check("identity($mu)", "a whole number");
  check("identity($1e18)", "must be written out in digits");
  check("random_uniform(1, $9007199254740993.0)", "2^53 or more");  // which rounds to 2^53
  check("identity($1e308 * 10)", "needs a whole number");
  check("identity($9223372036854775808)", "below 2^63");
  check("slice(x, $1)", "a range");
  check("gather(x, $y)", "not whole");
  check("block({$A, A})", "rows in braces");
  check("solve(A, x, {.tolerance = $small})", "a plain number");
}

TEST_CASE_FIXTURE(Mistakes, "ranks") {
  check("x $* A", "left factor");
  check("A $+ mu", "identity");
  check("A $+ x", "one kind");
  check("$hadamard(A, D)", "dense(...)");
  check("x / $y", "divide(a, b)");
  check("transpose($x)", "a vector of size 3");
  check("solve(A, $A)", "dense(...)");
  check("kron(A, $D)", "a sparse matrix");
  check("with_col($A, 0, x)", "a dense matrix");
  check("vstack(A, $x)", "all sparse");
  check("hstack(slice(A, {0, 3}, {0, 1}), A, $x)", "all sparse");
  check("hstack(slice(A, {0, 3}, {0, 1}), x, $A)", "all sparse");
  check("hstack(x, slice(A, {0, 3}, {0, 1}), $D)", "all sparse");
  check("norm($sum(x))", "a vector or a matrix");
  check("x + $order", "Indices");
}

TEST_CASE_FIXTURE(Mistakes, "element types") {
  check("A $* z", "cast<complex<double>>");
  check("2i $* x", "differ");
  check("$hstack(x, cast<float>(x))", "double and float");
  check("z $< z", "complex");
  check("$max_value(z)", "complex");
  check("$cast<double>(z)", "imaginary part");
  check("$sum(x > 0)", "cast<double>");
  check("$-(x > 0)", "comparison");
  check("x $&& y", "comparison");
  check("where($x, x, y)", "comparison");
}

TEST_CASE_FIXTURE(Mistakes, "shapes") {
  check<ShapeError>("x + A $* {1, 2}", "3x3");
  check<ShapeError>("1 + $dot(x, values(A))", "6");
}

TEST_CASE("whole numbers are exact while they fit, and then rounded") {
  const auto number = [](const std::string& source) { return *detail::text::number_in(source); };
  const std::string one = "(9007199254740993 - 9007199254740992)";  // 0 in double precision
  CHECK(number(one).value == 1.0);
  CHECK(number(one + " * 9223372036854775807").whole == 9223372036854775807);
  CHECK(number(one + " * 4611686018427387904 * 4").value == 0x1p64);
  CHECK_FALSE(number("9223372036854775807 + 1").whole.has_value());
  CHECK(number("-(-9223372036854775807 - 1)").value == 0x1p63);
}

TEST_CASE_FIXTURE(Mistakes, "every way of nesting counts towards the limit") {
  for (const std::string opening : {"abs(", "x.size(", "!", "{.a = ", "1 || 1 && 1 < 1 + 1 * ("}) {
    std::string source;
    for (int k = 0; k <= detail::text::max_nesting; ++k) source += opening;
    CAPTURE(opening);
    CHECK(contains(message_of<InputError>([&] { return term_for(source); }), "limit of 200"));
  }
}

TEST_CASE_FIXTURE(Mistakes, "the length of an expression has a limit") {
  const std::string longest = std::string(detail::text::max_expression_length - 1, ' ') + 'x';
  CHECK(term_for(longest).rows() == 3);
  CHECK(contains(message_of<InputError>([&] { return term_for(longest + ' '); }),
                 "limit of 1000000"));
}

TEST_CASE_FIXTURE(Mistakes, "of a long expression, only the part around the mistake is shown") {
  const std::string padding(500, ' ');
  const std::string message =
      message_of<InputError>([&] { return term_for("x +" + padding + "what" + padding); });
  const std::string indent(45, ' ');
  CHECK(message.size() < 300);
  CHECK(contains(message, "\n  ..." + indent + "what"));
  CHECK(message.ends_with("\n     " + indent + "^~~~"));
}

}  // namespace
}  // namespace lazysparse::test
