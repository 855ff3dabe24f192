// The suite is only as good as its comparisons, so each is shown to refuse what it should.
#include "tests/conformance/checks.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("a comparison refuses other values, shapes, ranks and patterns, and NaN") {
  const Reference a = sparse_rows({{1, 0}, {0, 2}});
  CHECK(matches(a, a));
  CHECK(matches(a * 1.001, a, 2e-3));
  CHECK_FALSE(matches(a * 1.001, a, 5e-4));
  CHECK_FALSE(matches(a * Complex(1, 1), a));
  CHECK_FALSE(matches(dense(a), a));
  CHECK_FALSE(matches(no_entries(2, 2), a * 0));
  CHECK_FALSE(matches(no_entries(0, 2), no_entries(2, 0)));
  CHECK_FALSE(matches(column({not_a_number}), column({not_a_number}), 1));
  CHECK_FALSE(matches(column({1}), column({infinity}), 1));
}

TEST_CASE("a comparison of triplets refuses other values and patterns") {
  const Triplets a = triplets_of(sparse_rows({{1, 0}, {0, 2}}));
  CHECK(matches(canonical(a + a), triplets_of(sparse_rows({{2, 0}, {0, 4}}))));
  CHECK_FALSE(matches(a * a, a));
  CHECK_FALSE(matches(triplets_of(sparse_rows({{0, 1}, {0, 2}})), a));
}

TEST_CASE("a comparison on each run sees a fault in the last one") {
  int runs = 0;
  CHECK_FALSE(matches_on_each_run([&] { return ++runs < runs_to_final_form ? 1.0 : 2.0; }, 1));
}

TEST_CASE("a check of an error needs the type and every word") {
  const auto fail = [] { throw ShapeError("Dot: 130 and 17 entries"); };
  CHECK(fails_with<ShapeError>("dot 17 130", fail));
  CHECK_FALSE(fails_with<ShapeError>("dot 13", fail));
  CHECK_FALSE(fails_with<ShapeError>("7", fail));
  CHECK_FALSE(fails_with<InputError>("dot", fail));
  CHECK_FALSE(fails_with<ShapeError>("", [] {}));
}

}  // namespace
}  // namespace lazysparse::test
