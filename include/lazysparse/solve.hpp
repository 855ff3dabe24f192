// Linear systems and least squares. The answer is checked against the operator as written.
#pragma once

#include <lazysparse/solve_report.hpp>
#include <lazysparse/values.hpp>

namespace lazysparse {

template <class Value>
struct LAZYSPARSE_NODISCARD SolveResult {
  /// If the solve did not converge: the best attempt.
  Value x;
  SolveReport report;
};

namespace detail {

namespace untyped {
LAZYSPARSE_API Term solve(const Term& matrix, const Term& rhs, const SolveOptions& options);
LAZYSPARSE_API SolveResult<Term> try_solve(const Term& matrix, const Term& rhs,
                                           const SolveOptions& options);
LAZYSPARSE_API Term lstsq(const Term& matrix, const Term& rhs, const LstsqOptions& options);
LAZYSPARSE_API SolveResult<Term> try_lstsq(const Term& matrix, const Term& rhs,
                                           const LstsqOptions& options);

struct Factored {
  Term matrix;
  SolveOptions options;
};
LAZYSPARSE_API Factored factorize(const Term& matrix, const SolveOptions& options);
LAZYSPARSE_API Term solve(const Factored& factored, const Term& rhs);
LAZYSPARSE_API SolveResult<Term> try_solve(const Factored& factored, const Term& rhs);
/// The operator that applies the factors once, unchecked.
LAZYSPARSE_API Term inverse_operator(const Factored& factored);
}  // namespace untyped

template <class A, class B>
constexpr auto system_element() {
  static_assert(is_matrix<A>, "lazysparse: the first argument of solve is a matrix");
  static_assert(rank_of<B> == Rank::vector || rank_of<B> == Rank::dense,
                "lazysparse: a right-hand side is a vector or a dense matrix");
  static_assert(is_field<CommonElement<A, B>>, "lazysparse: solve needs real or complex elements");
  return CommonElement<A, B>{};
}
template <class A, class B>
using Solution = ExprOf<rank_of<B>, decltype(system_element<A, B>())>;

template <class A, class B>
auto typed_result(SolveResult<untyped::Term> result) {
  using Result = ValueLike<Solution<A, B>>;
  return SolveResult<Result>{Result(result.x), std::move(result.report)};
}

}  // namespace detail

/// The x with matrix * x = rhs. Running it throws SolveError if there is no acceptable one.
template <detail::Expression A, detail::Expression B>
auto solve(const A& matrix, const B& rhs, const SolveOptions& options = {}) {
  return detail::Solution<A, B>(detail::untyped::solve(term_of(matrix), term_of(rhs), options));
}

/// Runs at once, and reports a failure instead of throwing SolveError.
template <detail::Expression A, detail::Expression B>
auto try_solve(const A& matrix, const B& rhs, const SolveOptions& options = {}) {
  return detail::typed_result<A, B>(
      detail::untyped::try_solve(term_of(matrix), term_of(rhs), options));
}

/// The x that minimises norm(matrix * x - rhs), and the shortest if many do. Running it throws
/// SolveError if that cannot be found as accurately as by a QR factorisation.
template <detail::Expression A, detail::Expression B>
auto lstsq(const A& matrix, const B& rhs, const LstsqOptions& options = {}) {
  return detail::Solution<A, B>(detail::untyped::lstsq(term_of(matrix), term_of(rhs), options));
}

/// Runs at once, and reports a failure instead of throwing SolveError.
template <detail::Expression A, detail::Expression B>
auto try_lstsq(const A& matrix, const B& rhs, const LstsqOptions& options = {}) {
  return detail::typed_result<A, B>(
      detail::untyped::try_lstsq(term_of(matrix), term_of(rhs), options));
}

/// A square matrix with its factors: a snapshot, which later changes to the matrix do not reach.
template <class T>
class Factorization {
 public:
  Factorization() : factored_{term_of(SparseExpr<T>()), {}} {}
  explicit Factorization(detail::untyped::Factored factored) : factored_(std::move(factored)) {}
  Factorization(const Factorization&) = default;  // and no move, so that it is never empty
  Factorization& operator=(const Factorization&) & = default;
  ~Factorization() = default;

  [[nodiscard]] std::int64_t rows() const { return factored_.matrix.rows(); }
  [[nodiscard]] std::int64_t cols() const { return factored_.matrix.cols(); }

  friend const detail::untyped::Factored& factored_of(const Factorization& f) {
    return f.factored_;
  }
  friend detail::untyped::Term map_of(const Factorization& f) {
    return detail::untyped::inverse_operator(f.factored_);
  }

 private:
  detail::untyped::Factored factored_;
};

/// Factors at once. The options name a direct method, and hold for every solve with the result.
template <detail::Expression A>
auto factorize(const A& matrix, const SolveOptions& options = {}) {
  using T = detail::ElementOf<A>;
  static_assert(detail::is_matrix<A> && detail::is_field<T>,
                "lazysparse: factorize takes a real or complex matrix");
  return Factorization<T>(detail::untyped::factorize(term_of(matrix), options));
}

/// As solve with the matrix itself, check included.
template <class T, detail::Expression B>
auto solve(const Factorization<T>& factors, const B& rhs) {
  return detail::Solution<SparseExpr<T>, B>(
      detail::untyped::solve(factored_of(factors), term_of(rhs)));
}

template <class T, detail::Expression B>
auto try_solve(const Factorization<T>& factors, const B& rhs) {
  return detail::typed_result<SparseExpr<T>, B>(
      detail::untyped::try_solve(factored_of(factors), term_of(rhs)));
}

}  // namespace lazysparse
