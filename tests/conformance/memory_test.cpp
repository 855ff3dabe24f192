// Contexts with a memory limit: what fits in them, and what happens to what does not.
#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/conformance/systems.hpp"
#include "tests/support/context.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

constexpr Index limit = Index{64} << 20;

struct UnderLimit {
  Context context = fresh_context(limit);
  ContextScope scope{context};
};

V ones(Index size) { return V(std::vector<double>(size, 1)); }
S row_of_ones(Index size) { return sparse(transpose(hstack(ones(size)))); }

TEST_CASE_FIXTURE(UnderLimit, "caches give way when memory runs out") {
  // Each product takes 3 MB or more, and stays wanted because its factor lives on.
  std::vector<S> rows;
  const auto check_product = [](const S& row) {
    const S product = transpose(row) * row;
    CHECK(product.nnz() == row.cols() * row.cols());
    CHECK_MATCHES(sum(product), static_cast<double>(product.nnz()));
  };
  for (Index size = 500; size < 530; ++size) check_product(rows.emplace_back(row_of_ones(size)));
  const Statistics before = context.statistics();
  check_product(rows.front());
  CHECK(context.statistics().symbolic_runs > before.symbolic_runs);
  CHECK(context.statistics().peak_bytes <= limit);
}

TEST_CASE_FIXTURE(UnderLimit, "work on values that are gone leaves nothing behind") {
  Generator random(20, false);
  const auto bytes_left_by = [&](int patterns) {
    for (int k = 0; k < patterns; ++k) {
      const Reference a = random.sparse(12, 9);
      const S A = to_sparse<double>(a);
      CHECK_MATCHES(transpose(A) * A, transpose(a) * a);
    }
    context.clear_caches();
    return context.statistics().bytes_in_use;
  };
  const Index after_a_few = bytes_left_by(5);
  CHECK(bytes_left_by(100) == after_a_few);
}

TEST_CASE_FIXTURE(UnderLimit, "what cannot fit is OutOfMemory, and leaves everything usable") {
  const S row = row_of_ones(50'000);
  S target = identity<double>(2);
  Dense<double> dense_target;
  V x{1, 2};
  CHECK_ERROR(OutOfMemory, "bytes step", target = transpose(slice(row, {0, 1}, {0, 20'000})) * row);
  CHECK_ERROR(OutOfMemory, "least 2500000000 entries", target = transpose(row) * row);
  CHECK_ERROR(OutOfMemory, "20000000000 bytes", dense_target = transpose(dense(row)) * dense(row));
  CHECK_ERROR(OutOfMemory, "536870912 bytes", x = random_uniform<double>(limit, 1));
  CHECK_ERROR(OutOfMemory, "", x = ones(limit / Index{sizeof(double)} + 1));
  CHECK_MATCHES(target * x, column({1, 2}));
  CHECK_MATCHES(row * transpose(row), sparse_rows({{50'000}}));
  CHECK(context.statistics().peak_bytes <= limit);
}

TEST_CASE_FIXTURE(UnderLimit, "a product is refused from its count where only its indices fit") {
  const S row = row_of_ones(3000);
  const auto outer = transpose(row) * row;
  CHECK_ERROR(OutOfMemory, "9000000 entries 108000000 bytes multiply_patterns", eval(outer));
  CHECK(context.statistics().peak_bytes < limit / 8);

  // No row of these factors gives the size away. SpGEMM needs much memory to count.
  const S parts = kron(identity<double>(100), row_of_ones(30));
  const S ones_by_parts = kron(transpose(row), row_of_ones(100));
  const auto by_parts = ones_by_parts * parts;
  CHECK_ERROR(OutOfMemory, "bytes", eval(by_parts));
  if (!is_vendor_only_mode()) CHECK(context.statistics().peak_bytes < limit / 3);

  CHECK(outer.nnz() == 9'000'000);
}

TEST_CASE_FIXTURE(UnderLimit, "the CPU stops counting a product once it cannot fit") {
  const ContextScope on_cpu(Context::cpu({.threads = 2, .memory_limit = limit}));
  const S parts = kron(identity<double>(100), row_of_ones(50));
  const S ones_by_parts = kron(transpose(row_of_ones(4000)), row_of_ones(100));
  const std::string message = message_of<OutOfMemory>([&] { return eval(ones_by_parts * parts); });
  const std::string_view before_count = "at least ";
  REQUIRE(contains(message, before_count));
  const Index counted =
      std::stoll(message.substr(message.find(before_count) + before_count.size()));
  CHECK(counted > limit / 12);
  CHECK(counted < 4000 * 5000 / 2);
}

TEST_CASE_FIXTURE(UnderLimit,
                  "an array that cannot fit is refused before the steps that lead to it") {
  constexpr Index size = 4'000'000;
  CHECK_ERROR(OutOfMemory, "128000000000000 bytes step", eval(dense(identity<double>(size))));
  CHECK(context.statistics().peak_bytes < limit / 8);
}

TEST_CASE_FIXTURE(UnderLimit, "a workspace that does not fit names a step") {
  const V x = ones(limit / 12);
  const auto shares = x / sum(x);
  const auto spread = norm(shares - sum(shares));
  CHECK_ERROR(OutOfMemory, "bytes step fused", spread.value());
}

TEST_CASE_FIXTURE(UnderLimit, "a product that is only a means to an end is not formed") {
  const Index size = 50'000;
  const S A = vstack(identity<double>(size), row_of_ones(size));
  const V x = ones(size);
  CHECK_THRICE(transpose(A) * A * x, (size + 1.0) * fetch(x));
  CHECK_MATCHES(diagonal(transpose(A) * A), 2 * fetch(x));
  CHECK_MATCHES(trace(transpose(A) * A), 2.0 * size);
  CHECK_MATCHES(values(masked(transpose(A) * A, identity<double>(size))), 2 * fetch(x));
  CHECK_MATCHES(repeat(2, x, [&](auto y) { return transpose(A) * A * y; }),
                (size + 1.0) * (size + 1.0) * fetch(x));
}

TEST_CASE_FIXTURE(UnderLimit, "a long chain of vectors shares its scratch memory") {
  const Index size = 1 << 17;
  const S I = diag(ones(size));
  VectorExpr<double> x = ones(size);
  for (int k = 0; k < 100; ++k) x = I * x + 1;  // 100 MB in all
  CHECK_MATCHES(sum(x), 101.0 * size);
}

TEST_CASE_FIXTURE(UnderLimit, "a plan may run out of memory at any of its steps") {
  Generator random(21, false);
  const Triplets a = random.refill(gradient(40, 1));
  const Reference u = random.vector(a.cols);
  const S A = to_sparse<double>(a);
  const V x = to_vector<double>(u);

  // Memory is filled, and given back in pieces smaller than the arrays of the plan.
  std::vector<V> ballast;
  CHECK_ERROR(OutOfMemory, "", [&] {
    while (std::ssize(ballast) < limit / 8000) ballast.push_back(ones(2000));
  }());
  S gram = identity<double>(1);
  V y{7};
  int refusals = 0;
  for (; !ballast.empty(); ballast.pop_back(), ++refusals) {
    try {
      const auto product = transpose(A) * A;
      std::tie(gram, y) = eval(product, repeat(2, x, [&](auto z) { return product * z; }));
      break;
    } catch (const OutOfMemory&) {
      CHECK_MATCHES(y, column({7}));
    }
  }
  ballast.clear();
  const Triplets expected = canonical(transpose(a) * a);
  CHECK(refusals > 5);
  CHECK_MATCHES(fetch_triplets(gram), expected);
  CHECK_MATCHES(y, expected * (expected * u));
}

TEST_CASE("what fits without a packed copy goes on running when one would be made") {
  constexpr Index n = 200'000;
  const Vector<double> ones_there(std::vector<double>(n, 1));
  const Sparse<double> band = diag(ones_there) + slice(identity<double>(n + 1), {1, n + 1}, {0, n});
  for (const Index megabytes : {12, 13, 14, 16}) {
    CAPTURE(megabytes);
    const Context tight = fresh_context(megabytes << 20);
    const Sparse<double> A = band.to(tight);
    const Vector<double> x = ones_there.to(tight);
    for (int run = 0; run < 5; ++run) CHECK(sum(eval(A * x)).value() == 2 * n - 1);
    CHECK(sum(repeat(2, x, [&](auto y) { return A * y; })).value() == 4 * n - 4);
  }
}

TEST_CASE("a solve that has fitted goes on fitting when the choice would turn to a larger method") {
  const Triplets a = neumann_poisson(50);
  const Reference b = a * whole_numbers<double>(a.cols);
  // Chebyshev finds no room in the first, and factors none to be used in the second.
  for (const Index kilobytes : {240, 900}) {
    CAPTURE(kilobytes);
    const Context tight = Context::cpu({.memory_limit = 2000 << 10});
    const ContextScope scope(tight);
    const S A = to_sparse<double>(a);
    const V rhs = to_vector<double>(b);
    const V constant = ones(a.cols);
    const auto ballast = ballast_up_to((2000 - kilobytes) << 10);
    for (int run = 0; run < 4; ++run)
      CHECK(relative_residual(a, fetch(solve(A, rhs, {.null_space = constant})), b) <= 1e-10);
  }
}

TEST_CASE("multigrid that finds no room says how much it takes, and the context goes on") {
  const Triplets a = dirichlet_poisson(100);
  const ContextScope scope(fresh_context(std::int64_t{4} << 20));
  CHECK_ERROR(SolveError, "Multigrid memory takes 4.76 4.19 free",
              eval(solve(to_sparse<double>(a), ones(a.rows), {Method::cg, Preconditioner::amg})));
  checked_solve<double>(a, {Method::cg, Preconditioner::jacobi});
}

TEST_CASE_FIXTURE(UnderLimit,
                  "a preconditioner that other values leave no room says what is free") {
  const S A = to_sparse<double>(dirichlet_poisson(100));
  const V b = ones(A.rows());
  const auto ballast = ballast_up_to(limit - (Index{3} << 19));
  for (const Preconditioner preconditioner : {Preconditioner::amg, Preconditioner::ilu}) {
    CHECK_ERROR(SolveError, "preconditioner memory takes free jacobi",
                eval(solve(A, b, {Method::bicgstab, preconditioner})));
  }
}

TEST_CASE("multigrid is not blamed for the basis of GMRES") {
  const Triplets a = dirichlet_poisson(100);
  const ContextScope scope(fresh_context(std::int64_t{12} << 20));
  const SolveOptions options{
      .method = Method::gmres, .preconditioner = Preconditioner::amg, .restart = 300};
  CHECK_ERROR(OutOfMemory, "bytes step", eval(solve(to_sparse<double>(a), ones(a.rows), options)));
}

TEST_CASE("factors give way to the solutions of many right-hand sides") {
  const Triplets a = dirichlet_poisson(50);
  const Reference x = whole_numbers<double>(a.cols, 8);
  for (Index kilobytes = 1300; kilobytes < 1700; kilobytes += 40) {
    CAPTURE(kilobytes);
    const ContextScope scope(Context::cpu({.memory_limit = kilobytes << 10}));
    const S A = to_sparse<double>(a);
    const Dense<double> B = to_dense<double>(a * x);
    for (int run = 0; run < 2; ++run) CHECK_MATCHES(solve(A, B), x, 1e-6);
  }
}

TEST_CASE("lstsq turns to sparse QR when its iteration finds no room") {
  constexpr Index n = 3000;
  Triplets a{2 * n - 1, n};
  for (Index j = 0; j < n; ++j) {
    add_entry(a, j, j, 4);
    if (j + 1 == n) break;
    add_entry(a, n + j, j, 1);
    add_entry(a, n + j, j + 1, -1);
  }
  const Reference x = whole_numbers<double>(n);
  const ContextScope scope(Context::cpu({.threads = 1, .memory_limit = 640 << 10}));
  const auto fit = lstsq(to_sparse<double>(a), to_vector<double>(a * x));
  if (mentions(explain(fit).text(), "SuiteSparseQR")) {
    CHECK_MATCHES(fit, x, 1e-12);
  } else {
    CHECK_ERROR(Error, "memory", eval(fit));
  }
}

TEST_CASE("reading what is too large to exist is OutOfMemory") {
  CHECK_ERROR(OutOfMemory, "bytes", Vector<double>::zeros(Index{1} << 45).to_host());
}

}  // namespace
}  // namespace lazysparse::test
