#include "tests/cli/language.hpp"

#include <sstream>

#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

using std::complex;

std::string printed(const detail::untyped::Term& term) {
  std::ostringstream out;
  detail::untyped::write_matrix_market(out, term);
  return out.str();
}

class Language : public LanguageInputs {
 public:
  void check_same(const std::string& source, const detail::untyped::Term& expected) const {
    CAPTURE(source);
    const auto term = term_for(source);
    CHECK(term.rank() == expected.rank());
    CHECK(term.element() == expected.element());
    CHECK(printed(term) == printed(expected));
  }

  void check_number(const std::string& source, double expected) const {
    check_same(source, term_of(Scalar<double>(expected)));
  }
};

// The same characters go to the C++ compiler and to the parser.
#define CHECK_AS_IN_CPP(...) check_same(#__VA_ARGS__, term_of(__VA_ARGS__))

TEST_CASE_FIXTURE(Language, "a sparse column is a vector wherever its zeros would count") {
  const auto s = Sparse<double>::from_coo(3, 1, {0, 2}, {0, 0}, {1.0, 3.0});
  const Vector<double> v{1, 0, 3};
  scope.values.emplace("s", term_of(s));
  check_same("exp(s) + x", term_of(exp(v) + x));
  check_same("sum(cos(A * s))", term_of(sum(cos(A * v))));
  check_same("max(s, 2)", term_of(max(v, 2.0)));
  check_same("divide(1, s)", term_of(divide(1.0, v)));
  check_same("pow(s, s)", term_of(pow(v, v)));
  check_same("where(!(s != 0), 1, s)", term_of(where(v == 0.0, 1.0, v)));
  check_same("cast<double>(s > -1)", term_of(cast<double>(v > -1.0)));
  check_same("cast<double>(0 >= s)", term_of(cast<double>(v <= 0.0)));
  check_same("min(-1, s) + pow(s, 0)", term_of(min(-1.0, v) + pow(v, 0.0)));
  check_same("where(s > 1, s, 7)", term_of(where(v > 1.0, v, 7.0)));
  check_same("max(s, sum(x))", term_of(max(v, sum(x))));
  check_same("pow(s, 2) + 1", term_of(pow(v, 2.0) + 1.0));
  check_same("1 - cast<double>(s > 0)", term_of(1.0 - cast<double>(v > 0.0)));
  check_same("vstack(pow(s, 2), x, s)", term_of(vstack(pow(v, 2.0), x, v)));
  CHECK_AS_IN_CPP(vstack(s, s));
  CHECK_AS_IN_CPP(transpose(pow(s, 2.0) + divide(s, 2.0) + max(s, 0.0) + min(2.0, s)));
  CHECK_AS_IN_CPP(transpose(where(s > 1.0 || s != 0.0, s, 0.0)));
  CHECK_AS_IN_CPP(abs(s) * transpose(2 * hadamard(s, -s) / 4));
}

TEST_CASE_FIXTURE(Language, "algebra means what it does in C++") {
  CHECK_AS_IN_CPP(x - y - 2 * -x / 4 + 1);
  CHECK_AS_IN_CPP(transpose(A) * (A - adjoint(A)) * x);
  CHECK_AS_IN_CPP(D * A - A);
  CHECK_AS_IN_CPP(z / norm(x));
  CHECK_AS_IN_CPP(0.1 * cast<float>(x));
  CHECK_AS_IN_CPP(solve(A, D));
  CHECK_AS_IN_CPP(solve(A, x, {.method = Method::lu, .tolerance = 1e-8}));
  CHECK_AS_IN_CPP(solve(A, x, {.method = Method::gmres, .restart = 5, .approximate_inverse = A}));
  CHECK_AS_IN_CPP(
      lstsq(A, x, {.method = Method::lsmr, .initial_guess = y, .approximate_inverse = A}));
}

TEST_CASE_FIXTURE(Language, "element-wise functions mean what they do in C++") {
  CHECK_AS_IN_CPP(abs(x) + 2 * sign(x) + 3 * sqrt(y) + 4 * exp(x) + 5 * log(y));
  CHECK_AS_IN_CPP(sin(x) - cos(y) + atan2(x, y) + pow(y, x));
  CHECK_AS_IN_CPP(hadamard(min(x, y), divide(max(x, 2), y)));
  CHECK_AS_IN_CPP(real(z) - imag(conj(z)));
  CHECK_AS_IN_CPP(cast<std::complex<double>>(x) + z);
  CHECK_AS_IN_CPP(where(x < y, 1, 0) + where(x <= y, 2, 0) + where(x > y, 4, 0));
  CHECK_AS_IN_CPP(where(x >= y, x, 0) + where(x == y, 8, y) + where(x != y, 16, 0));
  CHECK_AS_IN_CPP(x < 0 || (x > 0 && !(y > 3)));
}

TEST_CASE_FIXTURE(Language, "reductions mean what they do in C++") {
  CHECK_AS_IN_CPP(dot(x, y) + 2 * norm(A) + 3 * norm1(A) + 4 * norm_inf(A) + 5 * trace(D));
  CHECK_AS_IN_CPP(sum(x) + 10 * min_value(x) + 100 * max_value(A));
  CHECK_AS_IN_CPP(row_sums(A) - col_sums(D));
}

TEST_CASE_FIXTURE(Language, "structure means what it does in C++") {
  CHECK_AS_IN_CPP(diag(x) + tril(A) + 2 * triu(A, 1) + identity<double>(A.rows()));
  CHECK_AS_IN_CPP(vstack(diagonal(A), diagonal(D, -1), values(A), slice(x, {1, x.size()})));
  CHECK_AS_IN_CPP(hstack(gather(x, order), permute(y, {1, 0, 2}), scatter_add(x, {0, 0, 2}, y)));
  CHECK_AS_IN_CPP(slice(kron(A, sparse(D)), {0, 9, 2}, {1, A.cols() + A.nnz()}));
  CHECK_AS_IN_CPP(block({{A, diag(x)}, {permute(A, order, {1, 0, 2}), inverse_blocks(A, 1)}}));
  CHECK_AS_IN_CPP(with_col(dense(A), 1, col(D, 2)));
  CHECK_AS_IN_CPP(with_values(A, vstack(x, y)) + assemble(A, vstack(y, x)) + masked(D * D, A));
  CHECK_AS_IN_CPP(random_uniform<double>(3, 9007199254740993) + random_normal<double>(3, 7, 1));
}

TEST_CASE_FIXTURE(Language, "what C++ spells with a class has a short form") {
  check_same("{1, -2, 6 * mu}", term_of(x));
  check_same("constant(3, mu) + zeros(3)", term_of(Vector<double>::constant(3, 0.5)));
  check_same("zeros(2, 3)", term_of(Sparse<double>::zeros(2, 3)));
  check_same("ls::gather(x, y - y + 1)", term_of(gather(x, {1, 1, 1})));
  check_same("(1 + 2i) * z", term_of(complex<double>(1, 2) * z));
  check_same("dot(x, slice(A, {0, 3}, {0, 1}))", term_of(dot(x, col(A, 0))));
  scope.element = detail::Element::c64;
  check_same("identity(2)", term_of(identity<complex<float>>(2)));
}

TEST_CASE_FIXTURE(Language, "numbers follow precedence, and never divide as integers") {
  check_number("1 / 2", 0.5);
  check_number("2 + 3 * 4 - 8 / 2 / 2 - -1", 13);
  check_number("+.5e1 * (1 - 2)", -5);
  check_number("where(1 < 2 || 2 < 1 && 2 < 1, 1, 0)", 1);
  check_number("9223372036854775807 * 2", 0x1p64);
  CHECK_FALSE(detail::text::number_in("mu").has_value());
  CHECK_FALSE(detail::text::number_in("1.mtx").has_value());
  CHECK_FALSE(detail::text::number_in("1 < 2").has_value());
}

TEST_CASE_FIXTURE(Language, "nesting has a limit, and a long sum does not count towards it") {
  const auto nested = [](int depth) {
    return std::string(depth, '(') + '1' + std::string(depth, ')');
  };
  check_number(nested(detail::text::max_nesting), 1);
  for (const std::string& source : {nested(detail::text::max_nesting + 1),
                                    std::string(100'000, '-'), std::string(100'000, '{')}) {
    CHECK(contains(message_of<InputError>([&] { return term_for(source); }), "limit of 200"));
  }
  std::string sum = "0";
  for (int k = 0; k < 50'000; ++k) sum += "+1";
  check_number(sum, 50'000);
}

}  // namespace
}  // namespace lazysparse::test
