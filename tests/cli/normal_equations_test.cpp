// The promise of solve, checked from outside the program in long double.
#include <cmath>
#include <lazysparse/matrix_market.hpp>

#include "tests/cli/program.hpp"
#include "tests/support/data.hpp"

namespace lazysparse::test {
namespace {

using Wide = std::vector<long double>;

class Factor {
 public:
  explicit Factor(const Sparse<double>& A) : csr_(A.to_csr()), cols_(A.cols()) {}

  [[nodiscard]] Factor magnitudes() const {
    Factor result = *this;
    for (double& value : result.csr_.values) value = std::abs(value);
    return result;
  }

  [[nodiscard]] Wide transposed_times(const Wide& y) const {
    Wide result(cols_);
    each_entry([&](auto i, auto j, double value) { result[j] += value * y[i]; });
    return result;
  }

  [[nodiscard]] Wide gram_times(const Wide& x) const {
    Wide y(csr_.offsets.size() - 1);
    each_entry([&](auto i, auto j, double value) { y[i] += value * x[j]; });
    return transposed_times(y);
  }

 private:
  template <class Visit>
  void each_entry(const Visit& visit) const {
    for (std::size_t i = 0; i + 1 < csr_.offsets.size(); ++i) {
      for (auto k = csr_.offsets[i]; k < csr_.offsets[i + 1]; ++k) {
        visit(i, csr_.columns[k], csr_.values[k]);
      }
    }
  }

  Csr<double> csr_;
  std::int64_t cols_;
};

/// Of |b - AtA x| to |b|, with each row divided by its weight.
long double relative_residual(const Wide& product, const std::vector<double>& b,
                              const Wide& weights) {
  long double residual = 0;
  long double rhs = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    residual += std::pow((b[i] - product[i]) / weights[i], 2);
    rhs += std::pow(b[i] / weights[i], 2);
  }
  return std::sqrt(residual / rhs);
}

TEST_CASE("eval solves the normal equations of public matrices to the default tolerance" *
          doctest::test_suite("data")) {
  constexpr long double tolerance = 1e-10L;
  for (const std::string name :
       {"well1033", "well1850", "illc1033", "ash958", "Franz6_id1959_aug", "lap3D_7pt_n20"}) {
    CAPTURE(name);
    const Scratch scratch;
    const auto path = std::filesystem::absolute(data_folder() / "matrices" / (name + ".mtx"));
    std::filesystem::create_symlink(path, scratch.folder() / "A.mtx");
    const auto A = read_sparse<double>(path);
    const Factor factor(A);

    Wide y(A.rows());
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = 1 + static_cast<long double>(i % 5) / 5;
    std::vector<double> b;
    for (const long double entry : factor.transposed_times(y)) {
      b.push_back(static_cast<double>(entry));
    }
    write_matrix_market(scratch.folder() / "b.mtx", Vector<double>(b));

    const Outcome outcome = run_program(scratch, "eval 'solve(transpose(A)*A, b)' A=A.mtx b=b.mtx");
    CAPTURE(outcome.err);
    REQUIRE(outcome.status == 0);
    const auto x = read_vector<double>(scratch.write("x.mtx", outcome.out)).to_host();
    REQUIRE(x.size() == b.size());

    // Rounding x to double costs less than the tolerance on all six, so no excuse applies.
    const Wide product = factor.gram_times({x.begin(), x.end()});
    const Wide ones(b.size(), 1);
    CHECK(relative_residual(product, b, ones) <= tolerance);
    CHECK(relative_residual(product, b, factor.magnitudes().gram_times(ones)) <= tolerance);
  }
}

}  // namespace
}  // namespace lazysparse::test
