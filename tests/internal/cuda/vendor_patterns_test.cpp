#include <random>
#include <tuple>

#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

struct Shape {
  Index rows;
  Index cols;
  Index longest;

  [[nodiscard]] PatternPtr on(Bench& bench, unsigned seed = 1) const {
    return bench.pattern(random_rows(rows, cols, 0, longest, seed), cols);
  }
};

const std::vector<Shape> narrow_shapes{
    {0, 0, 0},     {0, 5, 0},   {5, 0, 0},      {4, 3, 0},       {1, 1, 9},       {67, 1, 1},
    {1, 700, 600}, {33, 65, 7}, {3, 90000, 40}, {3001, 2003, 9}, {40, 3000, 2000}};
const std::vector<Shape> wide_shapes{
    {3, wide_size, 0}, {50, wide_size, 9}, {70, Index{1} << 62, 5}};

template <class Work>
void check_shapes(const std::vector<Shape>& shapes, Work work) {
  for (const Shape& shape : shapes) {
    CAPTURE(shape.rows);
    CAPTURE(shape.cols);
    check_against_cpu([&](Bench& bench) { return work(bench, shape); });
  }
}

auto fields_of(const Summary& s) {
  return std::tuple(s.rows, s.cols, s.entries, s.exact, s.row_squares, s.col_squares, s.longest_row,
                    s.longest_col, s.below, s.above);
}

TEST_CASE("vendor: aggregates are those of the CPU" * needs_gpu()) {
  check_shapes({{1, 1, 1}, {9, 9, 0}, {67, 67, 3}, {3001, 3001, 9}}, [](Bench& bench,
                                                                        const Shape& shape) {
    const PatternPtr pattern = shape.on(bench);
    Numbers magnitudes = whole_numbers(pattern->entries, 1);
    for (Number& entry : magnitudes) entry = std::norm(entry);
    const Aggregates made = bench->aggregate({*pattern, bench.array(magnitudes, Element::f64)});
    return std::pair(bench.read(*made.members), made.strong ? bench.read(*made.strong) : Rows{});
  });
}

TEST_CASE("vendor: inspect gives the exact summary" * needs_gpu()) {
  const auto summarise = [](Bench& bench, const Shape& shape) {
    return fields_of(bench->inspect(*shape.on(bench)).summary);
  };
  check_shapes(narrow_shapes, summarise);
  check_shapes(wide_shapes, summarise);
  check_against_cpu([](Bench& bench) {
    return fields_of(bench->inspect(*bench.pattern(arrow_rows(900), wide_size)).summary);
  });
}

TEST_CASE("vendor: digests are equal only for equal patterns" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  const auto digest = [&](const Rows& rows, Index cols) {
    return bench->inspect(*bench.pattern(rows, cols)).digest;
  };
  const Digest first = digest({{0, 1}, {2}}, 3);
  CHECK(digest({{0, 1}, {2}}, 3) == first);
  CHECK(digest({{0, 1}, {2}}, 4) != first);
  CHECK(digest({{0}, {1, 2}}, 3) != first);
  CHECK(digest({{0, 2}, {1}}, 3) != first);
}

/// With duplicates and with dropped entries.
auto compress_random(Bench& bench, const Shape& shape) {
  std::mt19937_64 random(5);
  std::vector<Index> rows;
  std::vector<Index> columns;
  for (Index k = 0; k < shape.rows * shape.longest; ++k) {
    const bool repeats = k > 0 && random() % 3 == 0;
    const auto earlier = random() % std::max<Index>(k, 1);
    rows.push_back(repeats ? rows[earlier] : static_cast<Index>(random() % (shape.rows + 1)));
    columns.push_back(repeats ? columns[earlier] : static_cast<Index>(random() % shape.cols));
  }
  const Element row_width = shape.rows % 2 == 0 ? Element::i32 : Element::i64;
  return bench.read(bench->compress(shape.rows, shape.cols, bench.indices(rows, row_width),
                                    bench.indices(columns, index_element(shape.cols))));
}

TEST_CASE("vendor: compress sorts, merges and drops" * needs_gpu()) {
  check_shapes(narrow_shapes, compress_random);
  check_shapes(wide_shapes, compress_random);
  for (const Index rows : {0, 3}) {
    check_against_cpu([&](Bench& bench) {
      return bench.read(bench->compress(rows, 4, bench.indices({rows, rows}, Element::i32),
                                        bench.indices({1, 0}, Element::i32)));
    });
  }
}

TEST_CASE("vendor: 4.9 billion columns need little memory and do not wrap" * needs_gpu()) {
  Bench bench = Bench::on_gpu({.memory_limit = 1 << 20});
  const MappedPattern made = bench->compress(1, 4'900'000'000, bench.indices({0, 0}, Element::i32),
                                             bench.indices({4'899'999'998, 69'998}, Element::i64));
  CHECK((bench.read(*made.pattern).back() == std::vector<Index>{69'998, 4'899'999'998}));
  CHECK(bench->inspect(*made.pattern).summary.above == 4'899'999'998);
}

TEST_CASE("vendor: a transpose is sorted, and its sources arrive intact" * needs_gpu()) {
  // With its summary, a pattern with short columns is transposed by counting.
  const auto transpose = [](Bench& bench, const Pattern& pattern) {
    pattern.summary = bench->inspect(pattern).summary;
    return bench.read(bench->transpose(pattern));
  };
  check_shapes(narrow_shapes, [&](Bench& bench, const Shape& shape) {
    return transpose(bench, *shape.on(bench));
  });
  for (const Index size : {2000, 40000}) {
    check_against_cpu(
        [&](Bench& bench) { return transpose(bench, *bench.pattern(arrow_rows(size), size)); });
  }
}

TEST_CASE("vendor: unite merges patterns" * needs_gpu()) {
  const auto unite = [](Bench& bench, const Shape& shape) {
    const PatternPtr left = shape.on(bench, 1);
    const PatternPtr empty = bench.pattern(Rows(shape.rows), shape.cols);
    return std::array{bench.read(*bench->unite(*left, *shape.on(bench, 2))),
                      bench.read(*bench->unite(*left, *left)),
                      bench.read(*bench->unite(*empty, *left))};
  };
  check_shapes(narrow_shapes, unite);
  check_shapes(wide_shapes, unite);
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
