// One run of an iterative method, as a step of refinement.
#pragma once

#include "runtime/solvers/iterative.hpp"

namespace lazysparse::detail::solvers {

class IterativeCorrector final : public Corrector {
 public:
  /// Progress is told relative to `rhs_norm`.
  IterativeCorrector(const System& system, IterativeMethod method, double rhs_norm = 1)
      : Corrector(Kind::iterative),
        system_(system),
        method_(std::move(method)),
        rhs_norm_(rhs_norm) {}

  Term correct(const Term& residual, double norm, double reduction) override;

  std::optional<Ending> shortfall() override;

  /// Whether it is worth starting again after a breakdown. BiCGStab's depend on its shadow vector.
  bool recovers() {
    constexpr int most_breakdowns = 2;
    return method_.method == Method::bicgstab && ++breakdowns_ <= most_breakdowns;
  }

  [[nodiscard]] std::int64_t iterations() const { return iterations_; }

 private:
  /// Without scaling, a small Rayleigh quotient may come from small rows alone.
  [[nodiscard]] double zero_curvature() const;

  const System& system_;
  IterativeMethod method_;
  double rhs_norm_;
  std::int64_t iterations_ = 0;
  std::int64_t breakdowns_ = 0;
  bool is_cancelled_ = false;
  double reduction_ = 1;
  std::optional<Term> progress_;
};

}  // namespace lazysparse::detail::solvers
