#include <cmath>

#include "tests/internal/cpu_support.hpp"

namespace lazysparse::detail::cpu::test {
namespace {

/// Too many for 16-bit indices, and for a core's cache.
constexpr Index cols = 400'000;

Rows band(Index count, Index reach) {
  Rows rows(count);
  for (Index row = 0; row < count; ++row) {
    for (const Index column : {row - 1, row, row + reach}) {
      if (column >= 0) rows[row].push_back(column);
    }
  }
  return rows;
}

/// Every form of slice with both widths of index, and chunks that cut through slices.
std::vector<Rows> matrices() {
  Rows mostly_long = random_rows(30, 5000, 2000, 2000, 1);
  mostly_long.resize(300, {1, 5});
  return {{},
          Rows(20),
          band(9001, 5),
          band(43, 70'000),
          random_rows(501, 900, 2, 14, 2),
          random_rows(501, cols, 0, 9, 3),
          random_rows(5000, cols, 0, 9, 5),
          random_rows(77, cols, 0, 150, 4),
          mostly_long};
}

template <class T>
std::vector<T> multiply(const Backend& backend, const Pattern& pattern, std::vector<T>& values,
                        std::vector<T>& x, bool packed) {
  const OpaquePtr layout = backend.rows->lay_out_slices(pattern);
  const OpaquePtr packed_values = backend.rows->pack_values(*layout, pattern, ref(values));
  Step step;
  const int matrix = step.operand(packed ? layout->operand : as_operand(pattern));
  const int entries = packed ? step.operand(packed_values->operand) : step.operand(values);
  std::vector<T> y(pattern.rows, T{9});
  step.store(y, step.add(packed ? Code::packed_product : Code::product, element_for<T>, {},
                         {matrix, entries, step.operand(x)}));
  step.run(backend, pattern.rows);
  return y;
}

}  // namespace

TEST_CASE_TEMPLATE("cpu: row products, plain and packed", T, LAZYSPARSE_CPU_FIELDS) {
  const Backend backend = threaded_backend();
  auto x = whole_numbers<T>(cols, 1);
  for (const Rows& rows : matrices()) {
    const PatternPtr pattern = make_pattern(backend, rows, cols);
    auto values = whole_numbers<T>(pattern->entries, 2);
    const auto expected = plain_product(rows, values, x);
    CHECK(multiply(backend, *pattern, values, x, false) == expected);
    CHECK(multiply(backend, *pattern, values, x, true) == expected);
  }
}

TEST_CASE("cpu: packing changes no bit of a product, and spreads no infinity") {
  const Backend backend = threaded_backend();
  std::vector<double> x(cols);
  for (Index i = 0; i < cols; ++i) x[i] = 1 / static_cast<double>(i);
  for (const Rows& rows : matrices()) {
    const PatternPtr pattern = make_pattern(backend, rows, cols);
    std::vector<double> values(pattern->entries, 0.3);
    CHECK(multiply(backend, *pattern, values, x, true) ==
          multiply(backend, *pattern, values, x, false));
  }
}

TEST_CASE("cpu: a missing factor of a product counts as 1") {
  const Backend backend = threaded_backend();
  for (const Index width : {Index{3}, wide_size}) {
    const PatternPtr pattern = make_pattern(backend, {{0, 2}, {}, {1}}, width);
    std::vector<double> items{1, 10, 100};
    std::vector<double> of_values(3);
    std::vector<double> of_vector(3);
    std::vector<Index> lengths(3);
    Step step;
    const int matrix = step.operand(as_operand(*pattern));
    const int factor = step.operand(items);
    const int first = step.add(Code::product, Element::f64, {}, {matrix, factor});
    const int second =
        step.add(Code::product, Element::f64, {}, {matrix, Instruction::none, factor});
    step.store(lengths, step.add(Code::product, Element::i64, {}, {matrix}));
    step.store(of_values, first);
    step.store(of_vector, second);
    step.run(backend, 3);
    CHECK(of_values == std::vector<double>{11, 0, 100});
    CHECK(of_vector == std::vector<double>{101, 0, 10});
    CHECK(lengths == std::vector<Index>{2, 0, 1});
  }
}

TEST_CASE("cpu: entries are located and found again") {
  const Backend backend = threaded_backend();
  for (const Index width : {Index{50}, wide_size}) {
    const Rows rows = random_rows(900, width, 0, 2, 1);
    const PatternPtr pattern = make_pattern(backend, rows, width);
    Rows expected(4);
    for_each_entry(rows, [&](Index row, Index column, Index entry) {
      expected[0].push_back(row);
      expected[1].push_back(column);
      expected[2].push_back(entry);
      expected[3].push_back(-1);
    });

    Step step;
    const std::vector matrix{step.operand(as_operand(*pattern))};
    step.phase = Phase::before;
    const int count = step.add(Code::entry_count, Element::i64, {}, matrix);
    const int outside = step.constant(pattern->rows);
    step.phase = Phase::rows;
    const int entry = step.add(Code::row, Element::i64, {});
    const int row = step.add(Code::entry_row, Element::i64, {entry}, matrix);
    const int column = step.add(Code::entry_column, Element::i64, {entry}, matrix);
    const std::array results{row, column, step.add(Code::find, Element::i64, {row, column}, matrix),
                             step.add(Code::find, Element::i64, {outside, column}, matrix)};
    Rows found(4, std::vector<Index>(pattern->entries));
    for (int k = 0; k < 4; ++k) step.store(found[k], results[k]);
    step.phase = Phase::after;
    std::vector<Index> entries(1);
    step.store(entries, count);
    step.run(backend, pattern->entries);
    CHECK(found == expected);
    CHECK(entries[0] == pattern->entries);
  }
}

TEST_CASE("cpu: entries are located in any order, also in long rows") {
  const Backend backend = threaded_backend();
  const Rows rows = random_rows(90, 200, 0, 40, 1);
  const PatternPtr pattern = make_pattern(backend, rows, 200);
  std::vector<Index> entries;
  std::vector<Index> expected_rows;
  for_each_entry(rows, [&](Index row, Index, Index entry) {
    entries.insert(entries.begin(), entry);
    expected_rows.insert(expected_rows.begin(), row);
  });

  Step step;
  const std::vector matrix{step.operand(as_operand(*pattern))};
  const int entry = step.load(entries);
  const int row = step.add(Code::entry_row, Element::i64, {entry}, matrix);
  const int column = step.add(Code::entry_column, Element::i64, {entry}, matrix);
  Rows found(2, std::vector<Index>(pattern->entries));
  step.store(found[0], row);
  step.store(found[1], step.add(Code::find, Element::i64, {row, column}, matrix));
  step.run(backend, pattern->entries);
  CHECK(found == Rows{expected_rows, entries});
}

}  // namespace lazysparse::detail::cpu::test
