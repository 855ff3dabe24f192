// What threads may share: contexts, values, expressions, views, factors and compiled functions.
#include <array>
#include <future>
#include <latch>
#include <sstream>

#include "tests/conformance/systems.hpp"
#include "tests/support/context.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

constexpr int thread_count = 4;

/// Runs `work` with the numbers 0 to 3 at once, each on a thread with the caller's context.
void check_on_threads(const std::function<Verdict(int)>& work) {
  const Context context = Context::current();
  std::latch start(thread_count);
  std::vector<std::future<Verdict>> verdicts(thread_count);
  for (int number = 0; number < thread_count; ++number) {
    verdicts[number] = std::async(std::launch::async, [&, number] {
      const ContextScope scope(context);
      start.arrive_and_wait();
      return work(number);
    });
  }
  for (auto& verdict : verdicts) CHECK_VERDICT("on a thread", verdict.get());
}

/// Two threads share the caller's context, and two have their own.
Context context_of_thread(int number) { return number < 2 ? Context::current() : fresh_context(); }

Verdict in_each_round(int rounds, const std::function<Verdict(int)>& work) {
  for (int round = 0; round < rounds; ++round) {
    if (Verdict verdict = work(round); !verdict) return verdict;
  }
  return Verdict();
}

TEST_CASE("threads share a context and its operands, or have their own") {
  const Triplets a = Generator(22, false).refill(dirichlet_poisson(20));
  const S shared = to_sparse<double>(a);
  check_on_threads([&](int number) {
    const ContextScope scope(context_of_thread(number));
    const S A = number < 2 ? shared : shared.to(Context::current());
    Generator random(number, false);
    for (int round = 0; round < 20; ++round) {
      const Reference u = random.vector(a.cols);
      const S square = A * A;
      const auto twice = repeat(2, to_vector<double>(u), [&](auto x) { return square * x; });
      if (Verdict verdict = matches(twice, a * (a * (a * (a * u)))); !verdict) return verdict;
    }
    return Verdict();
  });
}

TEST_CASE("threads may run one lazy expression, or one compiled function, at once") {
  const Reference a = Generator(23, false).sparse(30, 30);
  const S A = to_sparse<double>(a);
  const auto scale = compile([](auto M, auto s) { return s * M; }, A, 1.0);
  for (int round = 0; round < 10; ++round) {
    const auto lazy = round * transpose(A) * A;
    const Reference expected = round * transpose(a) * a;
    check_on_threads([&](int number) {
      return number % 2 == 0 ? matches(lazy, expected)
                             : matches(scale(lazy, number), number * expected);
    });
  }
}

TEST_CASE("tracing on one thread does not make assignments lazy on another") {
  const V x{1, 2};
  const auto loop = repeat(1, x, [&](auto y) {
    check_on_threads([&](int /*number*/) {
      return fails_with<SolveError>("", [&] { V(solve(S::zeros(2, 2), x)); });
    });
    return 2 * y;
  });
  CHECK_MATCHES(loop, column({2, 4}));
}

TEST_CASE("threads may copy between two contexts in both directions at once") {
  const Triplets a = dirichlet_poisson(40);
  const Reference x = whole_numbers<double>(a.cols);
  const auto keep_copying = [&](const Context& from, const Context& to) {
    const ContextScope scope(from);
    const auto A = to_sparse<double>(a);
    const auto here = to_vector<double>(x);
    for (int round = 1; round <= 20; ++round) {
      // Each source has only been queued when it is copied, and dies at once.
      const Sparse<double> B = (A * round).to(to);
      const Vector<double> there = (here * round).to(to);
      if (Verdict verdict = matches(B * there, round * round * (a * x)); !verdict) return verdict;
    }
    return Verdict();
  };
  const std::array contexts{fresh_context(), fresh_context()};
  auto back = std::async(std::launch::async, keep_copying, contexts[1], contexts[0]);
  CHECK_VERDICT("there", keep_copying(contexts[0], contexts[1]));
  CHECK_VERDICT("back", back.get());
}

TEST_CASE("threads may run one compiled function on new shapes, in several contexts") {
  const V weight{3};
  const auto scale = compile([weight](auto x) { return sum(weight) * x; }, weight);
  check_on_threads([&](int number) {
    const ContextScope scope(context_of_thread(number));
    return in_each_round(10, [&](int round) {
      const Reference u = Generator(number, false).vector(1 + round + 8 * number);
      return matches(scale(to_vector<double>(u)), 3 * u);
    });
  });
}

TEST_CASE("threads may each read another output of one loop") {
  for (int count = 1; count <= 5; ++count) {
    const auto outputs = repeat(count, std::tuple{V{0}, V{1}}, [](auto total, auto power) {
      return std::tuple{total + power, 2 * power};
    });
    const double power = 1 << count;
    check_on_threads([&](int number) {
      return number % 2 == 0 ? matches(std::get<0>(outputs), column({power - 1}))
                             : matches(std::get<1>(outputs), column({power}));
    });
  }
}

TEST_CASE("threads may read the same views, and write their own") {
  const std::vector<int> offsets{0, 2, 4};
  const std::vector<int> columns{0, 1, 0, 1};
  const std::vector<double> entries{2, 1, 1, 3};
  const std::vector<double> x{1, 2};
  const auto A = SparseView<double>::from_csr(2, 2, offsets, columns, entries);
  const auto product = A * VectorView<double>(x);
  check_on_threads([&](int number) {
    const ContextScope scope(context_of_thread(number));
    std::vector<double> total(2);
    const VectorView<double> target(total);
    return in_each_round(20, [&](int round) {
      if (round % thread_count == number) A.changed();
      target.assign(target + product);
      return matches(column({total[0], total[1]}), (round + 1) * column({4, 7}));
    });
  });
}

TEST_CASE("threads solve at once with shared matrices, factors and operators") {
  const Triplets a = dirichlet_poisson(small_side);
  const S A = to_sparse<double>(a);
  const auto factors = factorize(A);
  const auto map = linear_operator<double>(a.rows, a.cols, [&](auto x) { return A * x; });
  check_on_threads([&](int number) {
    const ContextScope scope(context_of_thread(number));
    const S own = A.to(Context::current());
    const Reference x = Generator(number, false).vector(a.cols);
    const V b = to_vector<double>(a * x);
    const std::array<VectorExpr<double>, 6> solutions{
        solve(factors, b),
        solve(A, b),
        solve(map, b),
        solve(own, b, {.method = Method::lu}),
        solve(own, b, {.method = Method::cg, .preconditioner = Preconditioner::amg}),
        lstsq(own, b)};
    return in_each_round(std::ssize(solutions),
                         [&](int round) { return matches(solutions[round], x, 1e-7); });
  });
}

TEST_CASE("a thread gets the report of its own solve") {
  const S A = to_sparse<double>(dirichlet_poisson(small_side));
  const V b = V::constant(A.rows(), 1);
  constexpr std::array methods{Method::cg, Method::minres, Method::lu, Method::cholesky};
  check_on_threads([&](int number) {
    return in_each_round(5, [&](int /*round*/) {
      const auto [x, report] = try_solve(A, b, {.method = methods[number]});
      const bool is_own = report.converged && report.attempts.front().method == methods[number];
      return Verdict(is_own ? "" : "the report is of " + methods_of(report));
    });
  });
}

TEST_CASE("an expression may be explained, profiled and written while another thread runs it") {
  const S A = to_sparse<double>(sparse_rows({{2, 1}, {1, 3}}));
  for (int round = 1; round <= 5; ++round) {
    const auto lazy = round * (A * (A * V{1, 2}));
    check_on_threads([&](int number) {
      if (number == 0) return matches(lazy, round * column({15, 25}));
      if (number == 1) return mentions(explain(lazy).text(), "result");
      if (number == 2) return mentions(profile(lazy).text(), "result");
      std::stringstream file;
      write_matrix_market(file, lazy);
      return mentions(file.str(), std::to_string(round * 25));
    });
  }
}

TEST_CASE("values may die, and caches be cleared, while other threads use their context") {
  const ContextScope scope(fresh_context());
  const Reference a = Generator(24, false).sparse(20, 20);
  constexpr int rounds = 20;
  std::vector<S> doomed;
  std::vector<V> results;
  for (int round = 0; round < rounds; ++round) {
    doomed.push_back(to_sparse<double>(a));
    results.emplace_back(values(doomed.back() * doomed.back()));  // the caches now watch it
  }
  const std::int64_t while_alive = Context::current().statistics().bytes_in_use;
  check_on_threads([&](int number) {
    return in_each_round(rounds, [&](int round) {
      if (number == 0) doomed[round] = {};
      if (number == 1) results[round] = {};
      if (number == 2 && round % 5 == 4) Context::current().clear_caches();
      const S A = to_sparse<double>(a);
      return matches(A * A, a * a);
    });
  });
  Context::current().clear_caches();
  CHECK(while_alive > 0);
  CHECK(Context::current().statistics().bytes_in_use == 0);
}

TEST_CASE("the last value of a context may die on any thread") {
  std::vector<V> last_values;
  {
    const ContextScope scope(fresh_context());
    for (int number = 0; number < thread_count; ++number) last_values.emplace_back(number * V{1});
  }
  check_on_threads([&](int number) {
    const V own = std::exchange(last_values[number], {});
    return matches(own + own, column({2.0 * number}));
  });
}

}  // namespace
}  // namespace lazysparse::test
