#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/operation.hpp"
#include "runtime/cuda/patterns/popular_columns.hpp"
#include "runtime/cuda/rows/captured_graph.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

/// `work` is given each type of matrices with empty, short and long rows.
template <class Work>
void check_matrices(Work work) {
  const std::vector<std::pair<Rows, Index>> matrices{{{}, 3},
                                                     {Rows(3), 0},
                                                     {Rows(3), 2},
                                                     {{{0}}, 1},
                                                     {{{}, {0, 2}, {2}, {}}, 3},
                                                     {random_rows(1, 301, 99, 99, 1), 301},
                                                     {random_rows(5001, 7, 0, 1, 2), 7},
                                                     {random_rows(1003, 517, 0, 40, 3), 517},
                                                     {random_rows(70, 900, 0, 700, 4), 900},
                                                     {arrow_rows(9001), 9001}};
  for (const auto& matrix : matrices) {
    CAPTURE(matrix.first.size());
    CAPTURE(matrix.second);
    check_against_cpu([&](Bench& bench) {
      const PatternPtr pattern = bench.pattern(matrix.first, matrix.second);
      std::vector<Numbers> results;
      results.reserve(fields.size());
      for (const Element element : fields) results.push_back(work(bench, *pattern, element));
      return results;
    });
  }
}

Numbers spmv(Bench& bench, const Opaque& state, SparseRef matrix, const Numbers& x) {
  const ArrayRef y = bench.output(matrix.pattern.rows, matrix.values.element);
  bench->spmv(y, state, matrix, bench.array(x, y.element));
  return bench.read(y);
}

Numbers spmm(Bench& bench, SparseRef matrix, const Numbers& x, Index columns, bool vendor) {
  const ArrayRef y = bench.output(matrix.pattern.rows * columns, matrix.values.element);
  bench->spmm(y, matrix, bench.array(x, y.element), columns, vendor);
  return bench.read(y);
}

/// The result of cuSPARSE, and then that of our kernel.
Numbers spmm_both_ways(Bench& bench, SparseRef matrix, const Numbers& x, Index columns) {
  Numbers both = spmm(bench, matrix, x, columns, true);
  std::ranges::copy(spmm(bench, matrix, x, columns, false), std::back_inserter(both));
  return both;
}

TEST_CASE("vendor: spmv overwrites NaN, and its state serves other arrays" * needs_gpu()) {
  check_matrices([](Bench& bench, const Pattern& pattern, Element element) {
    const OpaquePtr state = bench->prepare_spmv(pattern, element);
    spmv(bench, *state, bench.matrix(pattern, element, 1), whole_numbers(pattern.cols, 2));
    return spmv(bench, *state, bench.matrix(pattern, element, 3), whole_numbers(pattern.cols, 4));
  });
}

TEST_CASE("vendor: spmm overwrites NaN" * needs_gpu()) {
  for (const Index columns : {0, 1, 2, 19, 65, 70}) {
    CAPTURE(columns);
    check_matrices([&](Bench& bench, const Pattern& pattern, Element element) {
      const Numbers x = whole_numbers(pattern.cols * columns, 2);
      return spmm_both_ways(bench, bench.matrix(pattern, element, 1), x, columns);
    });
  }
}

TEST_CASE("vendor: spmm on a dense operand that is stored by rows" * needs_gpu()) {
  for (const Index columns : {0, 1, 6, 13, 20, 32, 33, 68, 70}) {
    CAPTURE(columns);
    check_matrices([&](Bench& bench, const Pattern& pattern, Element element) {
      const SparseRef matrix = bench.matrix(pattern, element, 1);
      const ArrayRef x = bench.array(whole_numbers(pattern.cols * columns, 2), element);
      Numbers all;
      for (const Index pieces : {0, 7, 1000}) {
        const ArrayRef y = bench.output(pattern.rows * columns, element);
        bench->spmm_by_rows(y, bench.output(2 * pieces * columns, element), matrix, x, columns);
        std::ranges::copy(bench.read(y), std::back_inserter(all));
      }
      return all;
    });
  }
}

TEST_CASE("vendor: spmm with over a million columns" * needs_gpu()) {
  constexpr Index columns = 1'100'000;
  const Numbers x = whole_numbers(2 * columns, 2);
  check_against_cpu([&](Bench& bench) {
    const PatternPtr pattern = bench.pattern({{0, 1}, {1}, {0}}, 2);
    const SparseRef matrix{*pattern, bench.array({1, 2, 3, 4}, Element::f32)};
    return spmm_both_ways(bench, matrix, x, columns);
  });
}

TEST_CASE("vendor: in spmv, NaN and Inf reach exactly the rows that use them" * needs_gpu()) {
  check_matrices([](Bench& bench, const Pattern& pattern, Element element) {
    const SparseRef matrix{pattern, bench.array(tainted_numbers(pattern.entries, 1), element)};
    const OpaquePtr state = bench->prepare_spmv(pattern, element);
    return comparable(spmv(bench, *state, matrix, tainted_numbers(pattern.cols, 2)));
  });
}

TEST_CASE("popular columns: NaN and Inf reach exactly the rows that use them" * needs_gpu()) {
  check_matrices([](Bench& bench, const Pattern& pattern, Element element) {
    const OpaquePtr state = bench->prepare_spmv_with_popular_columns(pattern, element);
    const SparseRef matrix{pattern, bench.array(tainted_numbers(pattern.entries, 1), element)};
    Numbers all = comparable(spmv(bench, *state, matrix, tainted_numbers(pattern.cols, 2)));
    const Numbers x = whole_numbers(pattern.cols, 4);
    std::ranges::copy(spmv(bench, *state, bench.matrix(pattern, element, 3), x),
                      std::back_inserter(all));
    return all;
  });
}

/// Each row has `popular` entries in 300 scattered columns, and `others` that are spread evenly.
Rows rows_with_popular_columns(Index count, Index cols, Index popular, Index others) {
  Rows rows(count);
  for (Index k = 0; k < count; ++k) {
    std::set<Index> columns;
    for (Index j = 0; j < popular; ++j) columns.insert((k + 7 * j) % 300 * 601);
    for (Index j = 0; j < others; ++j) columns.insert((k * others + j) * 7919 % cols);
    rows[k].assign(columns.begin(), columns.end());
  }
  return rows;
}

TEST_CASE("popular columns: rows span lanes, tiles and runs, with values at any address" *
          needs_gpu()) {
  constexpr Index cols = 200'003;
  Rows rows = rows_with_popular_columns(100'000, cols, 2, 5);
  rows[7].resize(cols);
  std::iota(rows[7].begin(), rows[7].end(), 0);
  for (const bool has_empty_rows : {false, true}) {
    CAPTURE(has_empty_rows);
    if (has_empty_rows) rows.front() = rows[8] = rows[9] = rows.back() = {};
    const auto products = [&](Bench bench, bool is_recoded) {
      const PatternPtr pattern = bench.pattern(rows, cols);
      std::vector<Numbers> results;
      for (const Element element : fields) {
        const OpaquePtr state = bench->prepare_spmv_with_popular_columns(*pattern, element);
        CHECK((dynamic_cast<const PopularColumns*>(state.get()) != nullptr) == is_recoded);
        const ArrayRef values = bench.array(whole_numbers(pattern->entries + 1, 1), element);
        for (const Index skipped : {0, 1}) {
          const ArrayRef own{static_cast<char*>(values.data) + skipped * size_of(element),
                             pattern->entries, element};
          results.push_back(spmv(bench, *state, {*pattern, own}, whole_numbers(cols, 2)));
        }
      }
      return results;
    };
    CHECK((products(Bench::on_gpu(), true) == products(Bench::on_cpu(), false)));
  }
}

TEST_CASE("popular columns: a matrix without them is left to the balanced kernel" * needs_gpu()) {
  constexpr Index cols = 200'003;
  const Rows rows = rows_with_popular_columns(40'000, cols, 0, 5);
  check_against_cpu([&](Bench& bench) {
    const PatternPtr pattern = bench.pattern(rows, cols);
    const OpaquePtr state = bench->prepare_spmv_with_popular_columns(*pattern, Element::f64);
    CHECK(dynamic_cast<const PopularColumns*>(state.get()) == nullptr);
    return spmv(bench, *state, bench.matrix(*pattern, Element::f64, 1), whole_numbers(cols, 2));
  });
}

TEST_CASE("vendor: in spmm, NaN and Inf reach exactly the entries that use them" * needs_gpu()) {
  check_matrices([](Bench& bench, const Pattern& pattern, Element element) {
    const SparseRef matrix{pattern, bench.array(tainted_numbers(pattern.entries, 1), element)};
    const Numbers x = tainted_numbers(5 * pattern.cols, 2);
    return comparable(spmm_both_ways(bench, matrix, x, 5));
  });
}

TEST_CASE("vendor: deterministic mode repeats bit for bit" * needs_gpu()) {
  constexpr Index size = 30011;
  Numbers x = whole_numbers(3 * size, 1);
  for (Index k = 0; k < 3 * size; ++k) x[k] /= static_cast<double>(k % 97 + 3);
  const auto run = [&] {
    Bench bench = Bench::on_gpu({.deterministic = true});
    const PatternPtr pattern = bench.pattern(arrow_rows(size), size);
    const SparseRef matrix{*pattern, bench.array({x.begin(), x.end() - 2}, Element::f32)};
    const SparseRef square{*pattern, bench.output(pattern->entries, Element::f32)};
    bench->multiply_values(square, matrix, matrix, false);
    const OpaquePtr state = bench->prepare_spmv(*pattern, Element::f32);
    return std::array{spmv(bench, *state, matrix, {x.begin(), x.begin() + size}),
                      spmm(bench, matrix, x, 3, false), bench.read(square.values)};
  };
  const auto first = run();
  for (int repeat = 0; repeat < 3; ++repeat) CHECK((run() == first));
}

TEST_CASE("vendor: spmv runs in the body of a WHILE node, even the first time" * needs_gpu()) {
  for (const bool vendor_only : {false, true}) {
    CAPTURE(vendor_only);
    Bench bench = Bench::on_gpu({.vendor_only = vendor_only});
    const PatternPtr pattern = bench.pattern(random_rows(5000, 300, 0, 9, 1), 300);
    const SparseRef matrix = bench.matrix(*pattern, Element::f64, 1);
    const OpaquePtr state = bench->prepare_spmv(*pattern, Element::f64);
    const Numbers x = whole_numbers(300, 2);
    const ArrayRef input = bench.array(x, Element::f64);
    const ArrayRef y = bench.output(5000, Element::f64);
    const auto running = static_cast<Index>(LoopStatus::running);
    const auto finished = static_cast<Index>(LoopStatus::finished);
    auto* const status =
        static_cast<Index*>(bench.indices({running, running, finished}, Element::i64).data);

    const auto trip = [&] {
      for (const int parity : {0, 1}) {
        bench->spmv(y, *state, matrix, input);
        bench.gpu().copy(status + 1 - parity, status + 2, sizeof(Index));
      }
    };
    const auto graph = CapturedGraph::capture(bench.gpu().stream(), trip, status);
    REQUIRE(graph != nullptr);
    CHECK(graph->runs_to_the_end() == (test::environment("LAZYSPARSE_HOST_LOOPS") != "1"));
    graph->launch(bench.gpu());
    CHECK((bench.read(y) == spmv(bench, *state, matrix, x)));
  }
}

TEST_CASE("vendor: a dense product on a pattern" * needs_gpu()) {
  for (const Index inner : {0, 3, 37}) {
    CAPTURE(inner);
    check_matrices([&](Bench& bench, const Pattern& pattern, Element element) {
      const SparseRef product{pattern, bench.output(pattern.entries, element)};
      bench->sample_product(product, bench.array(whole_numbers(pattern.rows * inner, 1), element),
                            bench.array(whole_numbers(inner * pattern.cols, 2), element), inner);
      return bench.read(product.values);
    });
  }
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
