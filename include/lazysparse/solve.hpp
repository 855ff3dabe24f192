// Linear systems. The answer is checked against the operator as written.
#pragma once

#include <lazysparse/solve_report.hpp>
#include <lazysparse/values.hpp>

namespace lazysparse {

template <class Value>
struct SolveResult {
  /// If the solve did not converge: the best attempt.
  Value x;
  SolveReport report;
};

namespace detail {

namespace untyped {
LAZYSPARSE_API Term solve(const Term& matrix, const Term& rhs, const SolveOptions& options);
LAZYSPARSE_API SolveResult<Term> try_solve(const Term& matrix, const Term& rhs,
                                           const SolveOptions& options);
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

}  // namespace detail

/// The x with matrix * x = rhs. Running it throws SolveError if there is no acceptable one.
template <detail::Expression A, detail::Expression B>
auto solve(const A& matrix, const B& rhs, const SolveOptions& options = {}) {
  return detail::Solution<A, B>(detail::untyped::solve(term_of(matrix), term_of(rhs), options));
}

/// Runs at once, and reports a failure instead of throwing SolveError.
template <detail::Expression A, detail::Expression B>
auto try_solve(const A& matrix, const B& rhs, const SolveOptions& options = {}) {
  using Value = detail::ValueLike<detail::Solution<A, B>>;
  auto [x, report] = detail::untyped::try_solve(term_of(matrix), term_of(rhs), options);
  return SolveResult<Value>{Value(x), std::move(report)};
}

}  // namespace lazysparse
