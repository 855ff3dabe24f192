// On a GPU, plans of several steps are replayed as graphs, which freeze addresses and arguments.
#include <deque>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

struct Replayed : InFreshContext {
  Generator random{31, false};
  Reference a = random.sparse(9, 6);
  Sparse<double> A = to_sparse<double>(a);

  /// Branches of two sizes, and steps that need both.
  static constexpr auto formula = [](const auto& M, const auto& x, const auto& s) {
    const auto y = M * x;
    return std::tuple{transpose(M) * (sum(x) * y) + s * x, s * sum(y)};
  };

  /// The results of the latest `kept` runs stay alive, so that addresses recur that much later.
  template <class Function>
  void check_runs(const Function& function, std::size_t kept) {
    std::deque<std::pair<Vector<double>, Reference>> results;
    const Statistics counts = counts_of([&] {
      for (int run = 0; run < 40; ++run) {
        if (run % 16 == 15) A.set_values(to_entries<double>(a = random.refill(a)));
        const Reference x = random.vector(6);
        const double s = run - 7;
        const auto [vector, scalar] = function(A, to_vector<double>(x), s);
        const auto [expected_vector, expected_scalar] = formula(a, x, s);
        CHECK_MATCHES(scalar, expected_scalar);
        results.emplace_back(vector, expected_vector);
        for (const auto& [actual, expected] : results) CHECK_MATCHES(actual, expected);
        if (results.size() > kept) results.pop_front();
      }
    });
    CHECK((counts.graph_launches > 0) == (Context::current().device() == Device::cuda));
  }
};

TEST_CASE_FIXTURE(Replayed, "a compiled function is replayed with new values and scalars") {
  const auto function = compile(formula, A, Vector<double>::zeros(6), 1.0);
  check_runs(function, 0);
  check_runs(function, 2);
}

TEST_CASE_FIXTURE(Replayed, "eval of several outputs is replayed with new values and scalars") {
  check_runs(
      [](const auto& M, const auto& x, double s) {
        const auto [vector, scalar] = formula(M, x, s);
        return eval(vector, scalar);
      },
      1);
}

}  // namespace
}  // namespace lazysparse::test
