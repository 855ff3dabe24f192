#include <algorithm>
#include <limits>

#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

/// `work` is given each type, and its results must be close to the CPU's.
template <class Work>
void check_close_to_cpu(Work work, const CudaOptions& mode = {}) {
  Bench reference = Bench::on_cpu();
  Bench bench = Bench::on_gpu(mode);
  for (const Element element : fields) {
    INFO(std::string(name_of(element)));
    CHECK(is_close(work(bench, element), work(reference, element), element));
  }
}

TEST_CASE("vendor: gemm in every orientation" * needs_gpu()) {
  const std::vector<GemmShape> shapes{{0, 3, 2}, {3, 0, 2}, {3, 2, 0},    {1, 1, 1},   {1, 9, 5},
                                      {9, 1, 5}, {7, 5, 1}, {67, 33, 45}, {3, 1, 5001}};
  for (GemmShape shape : shapes) {
    for (const int orientation : {0, 1, 2, 3}) {
      INFO(shape.rows, "x", shape.cols, "x", shape.inner, " in orientation ", orientation);
      shape.transpose_left = orientation % 2 == 1;
      shape.transpose_right = orientation >= 2;
      check_close_to_cpu([&](Bench& bench, Element element) {
        const ArrayRef result = bench.output(shape.rows * shape.cols, element);
        bench->gemm(result, bench.array(whole_numbers(shape.rows * shape.inner, 1), element),
                    bench.array(whole_numbers(shape.inner * shape.cols, 2), element), shape);
        return bench.read(result);
      });
    }
  }
}

/// Only a pattern that is known to have short rows is solved by our own kernel.
PatternPtr square_pattern(Bench& bench, const Rows& rows, bool inspected) {
  PatternPtr pattern = bench.pattern(rows, std::ssize(rows));
  if (inspected) pattern->summary = bench->inspect(*pattern).summary;
  return pattern;
}

void check_triangle(Index size, Index columns, bool lower, bool inspected) {
  INFO("size ", size, ", columns ", columns, ", lower ", lower, ", inspected ", inspected);
  const Rows rows = with_diagonal(random_rows(size, size, 0, 14, 1));
  const Numbers values = with_heavy_diagonal(rows, 60);
  check_close_to_cpu([&](Bench& bench, Element element) {
    const PatternPtr pattern = square_pattern(bench, rows, inspected);
    const SparseRef matrix{*pattern, bench.array(values, element)};
    const OpaquePtr analysis = bench->analyse_triangle(matrix, lower, columns);
    const auto output = [&] { return bench.output(size * columns, element); };
    // After its last iteration, a loop may solve with whatever its workspace holds.
    bench->solve_triangle(output(), *analysis, matrix, output());
    ArrayRef x = bench.array(whole_numbers(size * columns, 3), element);
    for (int repeat = 0; repeat < 2; ++repeat) {
      const ArrayRef b = std::exchange(x, output());
      bench->solve_triangle(x, *analysis, matrix, b);
    }
    return bench.read(x);
  });
}

TEST_CASE("vendor: triangular solves ignore the other triangle" * needs_gpu()) {
  for (const bool lower : {false, true}) {
    for (const Index size : {0, 1, 5, 1201}) {
      check_triangle(size, 1, lower, true);
      for (const Index columns : {0, 1, 2, size == 5 ? 70'001 : 33}) {
        check_triangle(size, columns, lower, false);
      }
    }
  }
}

TEST_CASE("vendor: a zero pivot in a triangle gives Inf or NaN" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  for (const bool inspected : {false, true}) {
    const PatternPtr pattern = square_pattern(bench, {{0}, {0, 1}, {1, 2}}, inspected);
    const SparseRef matrix{*pattern, bench.array({1, 1, 0, 1, 1}, Element::f64)};
    const ArrayRef x = bench.output(3, Element::f64);
    bench->solve_triangle(x, *bench->analyse_triangle(matrix, true, 1), matrix,
                          bench.array({1, 2, 3}, Element::f64));
    const Numbers solution = bench.read(x);
    CHECK(solution[0] == Number{1});
    CHECK(!is_finite(solution[1]));
  }
}

TEST_CASE("vendor: levels and incomplete factors are those of the CPU" * needs_gpu()) {
  for (const Rows& rows :
       {Rows{{0}}, arrow_rows(700), with_diagonal(random_rows(300, 300, 0, 150, 1)),
        with_diagonal(random_rows(40'001, 40'001, 0, 9, 1))}) {
    const Index size = std::ssize(rows);
    INFO("size ", size);
    check_against_cpu([&](Bench& bench) {
      const auto levels = bench->find_levels(*bench.pattern(rows, size));
      return std::pair{levels->lower, levels->upper};
    });
    const Numbers values = with_heavy_diagonal(rows, 200);
    check_close_to_cpu([&](Bench& bench, Element element) {
      const PatternPtr pattern = bench.pattern(rows, size);
      const ArrayRef factors = bench.output(pattern->entries, element);
      bench->factor_incompletely(factors, *bench->find_levels(*pattern),
                                 {*pattern, bench.array(values, element)});
      return bench.read(factors);
    });
  }
}

auto tridiagonal_solve(const Numbers& bands, Index columns) {
  return [&bands, columns](Bench& bench, Element element) {
    const ArrayRef x = bench.output(std::ssize(bands) / 3 * columns, element);
    bench->solve_tridiagonal(x, *bench->factor_tridiagonal(bench.array(bands, element)),
                             bench.array(whole_numbers(x.size, 2), element));
    return bench.read(x);
  };
}

TEST_CASE("vendor: tridiagonal solves take any number of columns" * needs_gpu()) {
  for (const Index size : {3, 4, 1025}) {
    const Numbers bands = dominant_bands(size);
    for (const Index columns : {0, 1, 9, size == 3 ? 70'001 : 129}) {
      INFO("size ", size, ", columns ", columns);
      const auto solve = tridiagonal_solve(bands, columns);
      check_close_to_cpu(solve);
      check_close_to_cpu(solve, {.vendor_only = true});
    }
  }
}

TEST_CASE("vendor: tridiagonal solves of many columns exchange rows" * needs_gpu()) {
  constexpr Index size = 65;
  // The identity plus a skew matrix: well conditioned, with the large entries off the diagonal.
  Numbers bands(3 * size, 1);
  std::fill_n(bands.begin(), size, 3);
  std::fill_n(bands.rbegin(), size, -3);
  bands.front() = bands.back() = 0;
  check_close_to_cpu(tridiagonal_solve(bands, 33));
}

TEST_CASE("vendor: dense LU solves with pivoting" * needs_gpu()) {
  for (const Index size : {0, 1, 2, 33, 150}) {
    for (const Index columns : {0, 1, 3}) {
      INFO("size ", size, ", columns ", columns);
      check_close_to_cpu([&](Bench& bench, Element element) {
        const auto factors = bench.backend.factors->factor_dense(
            bench.array(shifted_blocks(size, 1), element), size);
        CHECK(!factors->singular);
        const ArrayRef x = bench.output(size * columns, element);
        bench.backend.factors->solve_dense(x, *factors,
                                           bench.array(whole_numbers(x.size, 1), element), columns);
        return bench.read(x);
      });
    }
  }
}

TEST_CASE("vendor: dense LU reports a zero pivot, and keeps a NaN" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  for (const Element element : fields) {
    CHECK(bench.backend.factors->factor_dense(bench.array({1, 2, 2, 4}, element), 2)->singular);
    const ArrayRef matrix =
        bench.array({1, std::numeric_limits<double>::quiet_NaN(), 0, 1}, element);
    const ArrayRef x = bench.array({0, 0}, element);
    bench.backend.factors->solve_dense(x, *bench.backend.factors->factor_dense(matrix, 2),
                                       bench.array({1, 1}, element), 1);
    CHECK(!is_finite(bench.read(x)[1]));
  }
}

TEST_CASE("vendor: blocks of any size are inverted" * needs_gpu()) {
  for (const Index size : {1, 2, 3, 8, 9, 32, 33, 70}) {
    for (const Index count : {Index{0}, 2 + 200 / size}) {
      INFO("size ", size, ", count ", count);
      check_close_to_cpu([&](Bench& bench, Element element) {
        const ArrayRef inverses = bench.output(size * size * count, element);
        bench->invert_blocks(inverses, bench.array(shifted_blocks(size, count), element), size);
        return bench.read(inverses);
      });
    }
  }
}

TEST_CASE("vendor: only the singular block becomes NaN" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  for (const Index size : {2, 12}) {
    Numbers blocks = shifted_blocks(size, 2);
    std::fill(blocks.end() - size, blocks.end(), 0);
    const ArrayRef inverses = bench.array(Numbers(blocks.size()), Element::c64);
    bench->invert_blocks(inverses, bench.array(blocks, Element::c64), size);
    const Numbers result = bench.read(inverses);
    CHECK(std::all_of(result.begin(), result.begin() + size * size, is_finite));
    CHECK(std::none_of(result.begin() + size * size, result.end(), is_finite));
  }
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
