// What the planner proves from the form of an expression, against the values that it has.
#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>

#include "runtime/language/internal_terms.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/conformance/transfer.hpp"

namespace lazysparse::test {
namespace {

/// Such as "symmetric lower". Each property that is claimed must hold for the values.
std::string proven(const SparseExpr<Complex>& matrix, const VectorExpr<Complex>& probe) {
  const detail::Facts facts = detail::facts_of(term_of(matrix));
  const Sparse<Complex> M = matrix;
  std::string words;
  const auto claim = [&](bool is_claimed, const std::string& word, bool holds) {
    if (!is_claimed) return;
    CAPTURE(word);
    CHECK(holds);
    words += (words.empty() ? "" : " ") + word;
  };
  claim(facts.symmetric, "symmetric", norm(M - transpose(M)).value() == 0);
  claim(facts.hermitian, "hermitian", norm(M - adjoint(M)).value() == 0);
  claim(facts.semidefinite, "semidefinite", dot(probe, M * probe).value().real() >= 0);
  claim(facts.summary.above == 0, "lower", triu(M, 1).nnz() == 0);
  claim(facts.summary.below == 0, "upper", tril(M, -1).nnz() == 0);
  return words;
}

TEST_CASE("properties are inferred only where they hold" * doctest::test_suite("planner")) {
  Generator random(3, true);
  const auto A = to_sparse<Complex>(random.sparse(6, 6, 80));
  const auto B = to_sparse<Complex>(random.sparse(6, 6, 80));
  const auto v = to_vector<Complex>(random.vector(6));
  const Scalar<double> real_scalar(-2);
  const Scalar<Complex> complex_scalar(Complex(0, 1));
  const auto I = [] { return identity<Complex>(6); };

  CHECK(proven(A * B, v).empty());
  CHECK(proven(transpose(A) * A, v) == "symmetric");
  CHECK(proven(adjoint(A) * A, v) == "hermitian semidefinite");
  CHECK(proven(adjoint(A) * B, v).empty());
  CHECK(proven(A + adjoint(A), v) == "hermitian");
  CHECK(proven(A - transpose(A), v).empty());
  CHECK(proven(adjoint(A) * A + I(), v) == "hermitian semidefinite");
  CHECK(proven(adjoint(A) * A - I(), v) == "hermitian");
  CHECK(proven(adjoint(A) * A + real_scalar * I(), v) == "hermitian");
  CHECK(proven(complex_scalar * (adjoint(A) * A), v).empty());
  CHECK(proven(transpose(A) * diag(v) * A, v) == "symmetric");
  CHECK(proven(adjoint(A) * diag(v) * A, v).empty());
  CHECK(proven(adjoint(A) * diag(cast<Complex>(real(v))) * A, v) == "hermitian");
  CHECK(proven(adjoint(B) * (adjoint(A) * A) * B, v) == "hermitian semidefinite");
  CHECK(proven(tril(A) * tril(B) + diag(v), v) == "lower");
  CHECK(proven(transpose(tril(A)), v) == "upper");
  CHECK(proven(diag(v) + I(), v) == "symmetric lower upper");
}

}  // namespace
}  // namespace lazysparse::test
