#include <future>

#include "tests/conformance/checks.hpp"
#include "tests/support/context.hpp"

namespace lazysparse::test {
namespace {

using S = Sparse<double>;
using V = Vector<double>;

TEST_CASE("scopes nest, and hold for their own thread only") {
  const Context outer = Context::current();
  const Context inner = Context::cpu({.threads = 1});
  {
    const ContextScope scope(inner);
    CHECK(Context::current() == inner);
    CHECK(V{1}.context() == inner);
    CHECK(std::async(std::launch::async, Context::current).get() != inner);
  }
  CHECK(Context::current() == outer);
  CHECK(inner.device() == Device::cpu);
  CHECK_VERDICT("the name", mentions(inner.name(), "cpu 1"));
}

TEST_CASE("work runs where its operands are, not in the current context") {
  const Context other = fresh_context();
  const InputOptions there{.context = other};
  const Statistics before = Context::current().statistics();
  const S A = S::from_coo(2, 2, {0, 1}, {1, 0}, {2, 3}, there);
  const V x({1, 2}, there);
  const auto X = Dense<double>::from_rows(2, 1, {5, 6}, there);
  const V y = gather(A * x, Indices({1, 0}, there)) + col(X, 0);
  CHECK(y.context() == other);
  CHECK_MATCHES(y, column({8, 10}));
  CHECK(other.statistics().plans_built > 0);
  CHECK(Context::current().statistics().plans_built == before.plans_built);
}

TEST_CASE("scalars, identity, zeros and constant adopt the context of their expression") {
  const Scalar<double> two = 2;
  const auto I = identity<double>(2);
  const S Z = S::zeros(2, 2);
  const V fives = V::constant(2, 5);
  for (const Context& context : {fresh_context(), Context::cpu()}) {
    const V y = two * ((I + Z) * V({1, 2}, {.context = context})) + fives;
    CHECK(y.context() == context);
    CHECK_MATCHES(y, column({7, 9}));
  }
}

TEST_CASE("to copies every rank, there and back") {
  const Context here = Context::current();
  const Context there = Context::cpu();
  const auto check_round_trip = [&](const auto& expression, const Reference& expected) {
    const auto copy = expression.to(there);
    CHECK(copy.context() == there);
    CHECK_MATCHES(copy + copy, 2 * expected);
    CHECK(copy.to(here).context() == here);
    CHECK_MATCHES(copy.to(here) + expression, 2 * expected);
  };
  const Reference a = sparse_rows({{0, 2}, {3, 5}});
  const S A = to_sparse<double>(a);
  check_round_trip(A * A, a * a);
  check_round_trip(dense(A), dense(a));
  check_round_trip(row_sums(A), row_sums(a));
  check_round_trip(sum(A), 10);
}

TEST_CASE("a copy in another context takes new values in the order of construction") {
  S A = S::from_coo(2, 2, {1, 0, 1}, {0, 1, 0}, {0, 0, 0}).to(Context::cpu());
  A.set_values({1, 2, 4});
  CHECK_MATCHES(A, sparse_rows({{0, 2}, {5, 0}}));
}

TEST_CASE("operands on two devices are refused, and those on one device combine") {
  const V here{1, 2};
  const V on_cpu = here.to(Context::cpu());
  if (here.context().device() == Device::cuda) CHECK_ERROR(DeviceError, "to(", here + on_cpu);
  CHECK_MATCHES(here + here.to(fresh_context()), column({2, 4}));
  CHECK(Indices{1, 0}.to(on_cpu.context()).context() == on_cpu.context());
  CHECK_MATCHES(permute(on_cpu, Indices{1, 0}.to(on_cpu.context())), column({2, 1}));
}

TEST_CASE("a GPU that is not there is an error") {
  CHECK_ERROR(DeviceError, "", Context::cuda({.device = 9999}));
}

TEST_CASE("values, expressions and compiled functions outlive their context") {
  V x;
  VectorExpr<double> lazy;
  Compiled<V(V)> add_x;
  {
    const ContextScope scope(fresh_context());
    x = 2 * V{1, 2};
    lazy = diag(x) * x;
    add_x = compile([x](auto y) { return y + x; }, x);
  }
  CHECK_THRICE(add_x(lazy), column({6, 20}));
}

}  // namespace
}  // namespace lazysparse::test
