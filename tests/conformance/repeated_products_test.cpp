// The forms that products take once they have repeated with new values. Every comparison is exact.
#include "tests/conformance/checks.hpp"
#include "tests/conformance/counts.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/conformance/plan_json.hpp"
#include "tests/conformance/systems.hpp"

namespace lazysparse::test {
namespace {

bool plans_step(const Explanation& plan, std::string_view kind) {
  return !steps_of(json_of(plan), kind).empty();
}

bool may_list_terms() { return !is_deterministic_mode() && !is_vendor_only_mode(); }

/// Gives the operands, for further products.
template <class T>
std::pair<Sparse<T>, Dense<T>> check_product_by_rows(const Reference& a, const Reference& x) {
  const Sparse<T> A = to_sparse<T>(a);
  const Dense<T> X = to_dense<T>(x);
  CHECK_THRICE(A * X, a * x);
  const bool has_own_kernels =
      Context::current().device() == Device::cuda && !is_vendor_only_mode();
  CHECK(plans_step(explain(A * X), "spmm_by_rows") == has_own_kernels);
  return {A, X};
}

template <class T, class Formula>
void check_with_new_values(const Formula& formula) {
  const InFreshContext context;
  Generator random(31, is_complex<T>);
  Reference a = random.sparse(61, 47, 5);
  Reference b = random.sparse(61, 47, 7);
  Sparse<T> A = to_sparse<T>(a);
  const Sparse<T> B = to_sparse<T>(b);
  for (int run = 0; run <= runs_to_final_form; ++run) {
    a = random.refill(a);
    A.set_values(to_entries<T>(a));
    CHECK_MATCHES(formula(A, B), formula(a, b));
  }
  CHECK(plans_step(explain(formula(A, B)), "sum_terms") == may_list_terms());
}

TEST_CASE_TEMPLATE("a sparse product with new values sums listed terms", T, ALL_TYPES) {
  check_with_new_values<T>([](const auto& A, const auto&) { return adjoint(A) * A; });
  check_with_new_values<T>([](const auto& A, const auto& B) { return B * transpose(A); });
  check_with_new_values<T>([](const auto& A, const auto& B) { return transpose(B) * (A + B); });
}

TEST_CASE_FIXTURE(InFreshContext, "no terms are listed for steady values, or a changing pattern") {
  Generator random(32, false);
  Reference a = random.sparse(40, 40, 6);
  Sparse<double> A = to_sparse<double>(a);
  CHECK_THRICE(A * A, a * a);
  CHECK(!plans_step(explain(A * A), "sum_terms"));

  for (int run = 0; run <= runs_to_final_form; ++run) {
    a = random.refill(a);
    A.set_values(to_entries<double>(a));
    CHECK_MATCHES(sparse(dense(A)) * A, a * a);
  }
  CHECK(!plans_step(explain(sparse(dense(A)) * A), "sum_terms"));
}

TEST_CASE_FIXTURE(InFreshContext, "a solve spends no memory on the terms of its operator") {
  const Triplets a = gradient(small_side, 1);
  Sparse<double> A = to_sparse<double>(a);
  const Vector<double> b = random_normal<double>(A.cols(), 1);
  for (int run = 1; run <= runs_to_final_form + 1; ++run) {
    A.set_values(to_entries<double>(scaled(a, run)));
    CHECK(!plans_step(explain(solve(transpose(A) * A, b)), "sum_terms"));
    CHECK(!plans_step(profile(solve(transpose(A) * A, b)), "sum_terms"));
  }
}

TEST_CASE_TEMPLATE("a GPU copies a dense operand of many columns into rows", T, ALL_TYPES) {
  const InFreshContext context;
  Generator random(33, is_complex<T>);
  const Reference a = random.sparse(45, 37, 40);
  const Reference x = random.dense(37, 67);
  Sparse<T> A;
  Dense<T> X;
  std::tie(A, X) = check_product_by_rows<T>(a, x);

  const Reference y = transpose(x);
  const Dense<T> Y = to_dense<T>(y);
  CHECK_THRICE(A * transpose(Y), a * x);
  CHECK_THRICE(Y * transpose(A), y * transpose(a));
  CHECK_THRICE(transpose(X) * transpose(A), y * transpose(a));
}

TEST_CASE_TEMPLATE("a GPU does so for a few columns if rows are long", T, ALL_TYPES) {
  const InFreshContext context;
  Generator random(34, is_complex<T>);
  const Reference a = random.sparse(9, 640, 70);
  const Reference x = random.dense(640, 5);
  check_product_by_rows<T>(a, x);
}

TEST_CASE_FIXTURE(InFreshContext, "the plan of a repeated product shows before any run") {
  const auto A = to_sparse<double>(gradient(small_side, 1));
  CHECK(!plans_step(explain(transpose(A) * A), "sum_terms"));
  CHECK(plans_step(explain(transpose(A) * A, {.repeated = true}), "sum_terms") == may_list_terms());
  CHECK_ERROR(InputError, "repeated explain", profile(transpose(A) * A, {.repeated = true}));
}

TEST_CASE_FIXTURE(InFreshContext, "a plan says when a compiled function's pattern is gone") {
  const auto make = [] { return to_sparse<double>(gradient(small_side, 1)); };
  const Sparse<double> A = make();
  const auto gram = compile([](auto M) { return transpose(M) * M; }, A);
  const auto says_gone = [&] { return static_cast<bool>(mentions(explain(gram).text(), "gone")); };
  static_cast<void>(gram(make()));
  CHECK(says_gone());
  static_cast<void>(gram(A));
  CHECK(!says_gone());
}

TEST_CASE_FIXTURE(InFreshContext, "a profile gives the true size of a cached pattern") {
  const Triplets a = gradient(small_side, 1);
  Sparse<double> A = to_sparse<double>(a);
  const std::int64_t entries = eval(transpose(A) * A).nnz();
  A.set_values(to_entries<double>(scaled(a, 2)));
  CHECK_VERDICT("the size",
                mentions(profile(transpose(A) * A).text(), "has " + std::to_string(entries)));
}

}  // namespace
}  // namespace lazysparse::test
