#include <array>
#include <span>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/generator.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE_TEMPLATE("CSR, CSC and COO give one matrix, from either base", T, ALL_TYPES) {
  using S = Sparse<T>;
  const Reference a = sparse_rows({{1, 0, 2, 0}, {0, 0, 0, 0}, {0, 3, 4, 0}});
  CHECK_MATCHES(S::from_csr(3, 4, {0, 2, 2, 4}, {0, 2, 1, 2}, {1, 2, 3, 4}), a);
  CHECK_MATCHES(S::from_csc(3, 4, {0, 1, 2, 4, 4}, {0, 2, 0, 2}, {1, 3, 2, 4}), a);
  CHECK_MATCHES(S::from_coo(3, 4, {0, 0, 2, 2}, {0, 2, 1, 2}, {1, 2, 3, 4}), a);
  CHECK_MATCHES(S::from_csr(3, 4, {1, 3, 3, 5}, {1, 3, 2, 3}, {1, 2, 3, 4}, {.base = 1}), a);
  CHECK_MATCHES(S::from_csc(3, 4, {1, 2, 3, 5, 5}, {1, 3, 1, 3}, {1, 3, 2, 4}, {.base = 1}), a);
  CHECK_MATCHES(S::from_coo(3, 4, {1, 1, 3, 3}, {1, 3, 2, 3}, {1, 2, 3, 4}, {.base = 1}), a);
}

TEST_CASE_TEMPLATE("indices are sorted, duplicates summed and zeros kept", T, ALL_TYPES) {
  using S = Sparse<T>;
  Reference a = sparse_rows({{0, 0, 7}, {0, 0, 0}});
  a.set(0, 0, 0);
  a.set(1, 1, 0);
  CHECK_MATCHES(S::from_csr(2, 3, {0, 3, 5}, {2, 0, 2, 1, 1}, {3, 0, 4, 5, -5}), a);
  CHECK_MATCHES(S::from_csc(2, 3, {0, 1, 3, 5}, {0, 1, 1, 0, 0}, {0, 5, -5, 3, 4}), a);
  CHECK_MATCHES(S::from_coo(2, 3, {1, 0, 0, 1, 0}, {1, 2, 0, 1, 2}, {5, 3, 0, -5, 4}), a);
}

TEST_CASE_TEMPLATE("many shuffled triplets assemble, and assemble again", T, ALL_TYPES) {
  Generator random(2, is_complex<T>);
  const Index count = 5000;
  Triplets triplets{70, 45};
  Reference first = no_entries(70, 45);
  Reference second = first;
  const Reference new_values = random.vector(count);
  for (Index k = 0; k < count; ++k) {
    const Index i = random.below(70);
    const Index j = random.below(45);
    add_entry(triplets, i, j, random.entry());
    first.set(i, j, first.at(i, j) + triplets.entries.back());
    second.set(i, j, second.at(i, j) + new_values.at(k));
  }
  Sparse<T> a = to_sparse<T>(triplets);
  CHECK_THRICE(assemble(a, to_vector<T>(new_values)), second);
  CHECK_MATCHES(a, first);
  a.set_values(to_entries<T>(new_values));
  CHECK_MATCHES(a, second);
  a.set_values(2 * to_vector<T>(new_values));
  CHECK_MATCHES(a, 2 * second);
}

TEST_CASE("new values follow the order given at construction; computed matrices use CSR order") {
  auto a = Sparse<double>::from_csc(2, 2, {0, 2, 3}, {1, 0, 0}, {1, 2, 3});
  a.set_values({10, 20, 30});
  CHECK_MATCHES(a, sparse_rows({{20, 30}, {10, 0}}));
  CHECK_MATCHES(values(a), column({20, 30, 10}));
  CHECK_MATCHES(with_values(a, Vector<double>{1, 2, 3}), sparse_rows({{1, 2}, {3, 0}}));

  Sparse<double> computed = a * a;
  computed.set_values({1, 2, 3, 4});
  CHECK_MATCHES(computed, sparse_rows({{1, 2}, {3, 4}}));
}

TEST_CASE("array arguments are any contiguous range, with indices of either width") {
  const std::vector<std::int32_t> offsets{0, 1, 2};
  const std::array<std::uint32_t, 2> columns{1, 0};
  const std::vector<std::size_t> rows{0, 1};
  const std::array<double, 2> entries{5, 6};
  const Reference a = sparse_rows({{0, 5}, {6, 0}});
  CHECK_MATCHES(Sparse<double>::from_csr(2, 2, offsets, columns, entries), a);
  CHECK_MATCHES(Sparse<double>::from_coo(2, 2, rows, std::span(columns), std::span(entries)), a);
  CHECK_MATCHES(gather(Vector<double>(entries), Indices(columns)), column({6, 5}));
  CHECK_MATCHES(gather(Vector<double>(entries), Indices({2, 1}, {.base = 1})), column({6, 5}));
}

TEST_CASE_TEMPLATE("vectors, dense matrices and scalars hold what they were given", T, ALL_TYPES) {
  CHECK_MATCHES((Vector<T>{1, 2, 3}), column({1, 2, 3}));
  CHECK_MATCHES(Vector<T>{3}, column({3}));
  CHECK_MATCHES(Vector<T>::zeros(2), column({0, 0}));
  CHECK_MATCHES(Vector<T>::constant(2, 7), column({7, 7}));
  CHECK_MATCHES(Scalar<T>(2.5), 2.5);

  const std::vector<T> by_columns{1, 4, 2, 5, 3, 6};
  const std::vector<T> by_rows{1, 2, 3, 4, 5, 6};
  CHECK(Dense<T>::from_rows(2, 3, by_rows).to_host() == by_columns);
  CHECK(Dense<T>::from_columns(2, 3, by_columns).to_host() == by_columns);
  CHECK(Dense<T>::from_columns(2, 3, by_columns).to_host(Order::row_major) == by_rows);
  CHECK_MATCHES(Dense<T>::zeros(1, 2), dense_rows({{0, 0}}));
}

TEST_CASE_TEMPLATE("empty values keep their shape", T, ALL_TYPES) {
  CHECK_MATCHES(Sparse<T>::zeros(3, 2), no_entries(3, 2));
  CHECK_MATCHES(Sparse<T>::from_csr(0, 4, {0}, {}, {}), no_entries(0, 4));
  CHECK_MATCHES(Sparse<T>::from_csc(4, 0, {0}, {}, {}), no_entries(4, 0));
  CHECK_MATCHES(Dense<T>::from_rows(0, 3, {}), dense(no_entries(0, 3)));
  CHECK_MATCHES(Sparse<T>(), no_entries(0, 0));
  CHECK_MATCHES(Dense<T>(), dense(no_entries(0, 0)));
  CHECK_MATCHES(Vector<T>(), column({}));
  CHECK_MATCHES(Scalar<T>(), 0);
}

}  // namespace
}  // namespace lazysparse::test
