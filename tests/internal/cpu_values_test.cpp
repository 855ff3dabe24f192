#include <map>

#include "tests/internal/cpu_support.hpp"

namespace lazysparse::detail::cpu::test {
namespace {

template <class T>
void check_product_values(const Rows& left, const Rows& right, Index cols, const Rows* mask) {
  const Backend backend = threaded_backend();
  const PatternPtr a = make_pattern(backend, left, std::ssize(right));
  const PatternPtr b = make_pattern(backend, right, cols);
  const PatternPtr c =
      mask ? make_pattern(backend, *mask, cols) : backend.sparse->multiply({*a, *b});
  auto a_values = whole_numbers<T>(a->entries, 1);
  auto b_values = whole_numbers<T>(b->entries, 2);

  std::vector<std::map<Index, T>> sums(left.size());
  for_each_entry(left, [&](Index row, Index k, Index entry) {
    Index other = any_csr(*b).offsets[k];
    for (const Index column : right[k]) sums[row][column] += a_values[entry] * b_values[other++];
  });
  std::vector<T> expected;
  for_each_entry(rows_of(*c),
                 [&](Index row, Index column, Index) { expected.push_back(sums[row][column]); });

  std::vector<T> values(c->entries, T{9});
  backend.sparse->multiply_values({*c, ref(values)}, {*a, ref(a_values)}, {*b, ref(b_values)},
                                  mask == nullptr);
  CHECK(values == expected);
}

/// Column-major.
template <class T>
std::vector<T> plain_gemm(const std::vector<T>& a, const std::vector<T>& b, const GemmShape& s) {
  std::vector<T> c(s.rows * s.cols);
  for (Index at = 0; at < std::ssize(c); ++at) {
    const Index i = at % s.rows;
    const Index j = at / s.rows;
    for (Index k = 0; k < s.inner; ++k) {
      c[at] += a[s.transpose_left ? k + i * s.inner : i + k * s.rows] *
               b[s.transpose_right ? j + k * s.cols : k + j * s.inner];
    }
  }
  return c;
}

/// Well conditioned, but only with pivoting.
template <class T>
std::vector<T> needs_pivoting(Index size) {
  auto matrix = whole_numbers<T>(size * size, 3);
  for (Index k = 0; k < size; ++k) {
    matrix[k + k * size] = T{};
    matrix[(k + 1) % size + k * size] = static_cast<float>(8 * size);
  }
  return matrix;
}

template <class T>
bool are_close(const std::vector<T>& a, const std::vector<T>& b) {
  const double tolerance = is_single(element_for<T>) ? 1e-4 : 1e-12;
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [=](T x, T y) { return std::abs(x - y) < tolerance; });
}

}  // namespace

TEST_CASE_TEMPLATE("cpu: the values of a sparse product", T, LAZYSPARSE_CPU_FIELDS) {
  check_product_values<T>({}, {}, 0, nullptr);
  check_product_values<T>(random_rows(2000, 50, 0, 4, 1), random_rows(50, 70, 0, 9, 2), 70,
                          nullptr);
  check_product_values<T>(random_rows(9, 6, 0, 4, 3), random_rows(6, wide_size, 0, 9, 4), wide_size,
                          nullptr);
  const Rows mask = random_rows(100, 40, 0, 12, 5);
  check_product_values<T>(random_rows(100, 30, 0, 6, 6), random_rows(30, 40, 0, 25, 7), 40, &mask);
}

TEST_CASE("cpu: a row of a product may be longer than any table") {
  check_product_values<double>({{0, 1}}, random_rows(2, 100'000, 45'000, 45'000, 1), 100'000,
                               nullptr);
}

TEST_CASE_TEMPLATE("cpu: sparse times dense", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  for (const Index row_count : {0, 150}) {
    const Rows rows = random_rows(row_count, 300, 0, 200, 1);
    const PatternPtr pattern = make_pattern(backend, rows, 300);
    auto values = whole_numbers<T>(pattern->entries, 1);
    for (const Index columns : {0, 1, 6}) {
      auto x = whole_numbers<T>(300 * columns, 2);
      std::vector<T> y(row_count * columns, T{9});
      if (columns == 1) {
        const OpaquePtr state = backend.sparse->prepare_spmv(*pattern, element_for<T>);
        backend.sparse->spmv(ref(y), *state, {*pattern, ref(values)}, ref(x));
      } else {
        backend.sparse->spmm(ref(y), {*pattern, ref(values)}, ref(x), columns, false);
      }
      CHECK(y == plain_product(rows, values, x, columns));
    }
  }
}

TEST_CASE_TEMPLATE("cpu: dense products", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  for (GemmShape shape : {GemmShape{0, 3, 2},
                          {3, 2, 0},
                          {5, 4, 3},
                          {1, 1, 9},
                          {3000, 5, 10},
                          {5, 3000, 10},
                          {7, 1, 20'000}}) {
    auto a = whole_numbers<T>(shape.rows * shape.inner, 1);
    auto b = whole_numbers<T>(shape.inner * shape.cols, 2);
    for (int transposes = 0; transposes < 4; ++transposes) {
      shape.transpose_left = transposes % 2 == 1;
      shape.transpose_right = transposes / 2 == 1;
      std::vector<T> c(shape.rows * shape.cols, T{9});
      backend.sparse->gemm(ref(c), ref(a), ref(b), shape);
      CHECK(c == plain_gemm(a, b, shape));
    }
  }
}

TEST_CASE_TEMPLATE("cpu: a sampled product", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  const Rows rows = random_rows(9, 7, 0, 4, 1);
  const PatternPtr pattern = make_pattern(backend, rows, 7);
  for (const Index inner : {0, 5}) {
    auto a = whole_numbers<T>(9 * inner, 1);
    auto b = whole_numbers<T>(inner * 7, 2);
    const auto full = plain_gemm(a, b, {9, 7, inner});
    std::vector<T> expected;
    for_each_entry(rows, [&](Index i, Index j, Index) { expected.push_back(full[i + 9 * j]); });
    std::vector<T> values(pattern->entries, T{9});
    backend.sparse->sample_product({*pattern, ref(values)}, ref(a), ref(b), inner);
    CHECK(values == expected);
  }
}

TEST_CASE_TEMPLATE("cpu: blocks are inverted, and a singular one becomes NaN", T,
                   LAZYSPARSE_CPU_FIELDS) {
  const auto block = needs_pivoting<T>(4);
  auto blocks = block;
  blocks.resize(32, T{1});
  std::vector<T> inverses(32);
  threaded_backend().sparse->invert_blocks(ref(inverses), ref(blocks), 4);
  std::vector<T> identity(16);
  for (Index k = 0; k < 4; ++k) identity[5 * k] = 1;
  CHECK(are_close(plain_gemm(block, inverses, {4, 4, 4}), identity));
  CHECK(std::all_of(inverses.begin() + 16, inverses.end(),
                    [](T x) { return std::isnan(std::real(x)); }));
}

TEST_CASE_TEMPLATE("cpu: dense LU", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  for (const Index size : {0, 1, 50}) {
    auto matrix = needs_pivoting<T>(size);
    const auto factors = backend.factors->factor_dense(ref(matrix), size);
    CHECK_FALSE(factors->singular);
    for (const Index columns : {1, 70}) {
      const auto expected = whole_numbers<T>(size * columns, 1);
      auto b = plain_gemm(matrix, expected, {size, columns, size});
      std::vector<T> x(b.size());
      backend.factors->solve_dense(ref(x), *factors, ref(b), columns);
      CHECK(are_close(x, expected));
    }
  }
  std::vector<T> ones(4, T{1});
  CHECK(backend.factors->factor_dense(ref(ones), 2)->singular);
}

TEST_CASE_TEMPLATE("cpu: a triangular solve ignores the other triangle", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  for (const Index size : {0, 30}) {
    Rows rows = random_rows(size, size, 0, 5, 1);
    for (Index k = 0; k < size; ++k) {
      const auto at = std::lower_bound(rows[k].begin(), rows[k].end(), k);
      if (at == rows[k].end() || *at != k) rows[k].insert(at, k);
    }
    const PatternPtr pattern = make_pattern(backend, rows, size);
    for (const bool lower : {true, false}) {
      auto values = whole_numbers<T>(pattern->entries, 1);
      auto triangle = values;
      for_each_entry(rows, [&](Index row, Index column, Index entry) {
        if (lower ? column > row : column < row) triangle[entry] = 0;
        if (row == column) triangle[entry] = values[entry] = 2;
      });
      const auto expected = whole_numbers<T>(size, 2);
      auto b = plain_product(rows, triangle, expected);
      std::vector<T> x(size);
      const SparseRef matrix{*pattern, ref(values)};
      backend.sparse->solve_triangle(ref(x), *backend.sparse->analyse_triangle(matrix, lower, 1),
                                     matrix, ref(b));
      CHECK(x == expected);
    }
  }
}

}  // namespace lazysparse::detail::cpu::test
