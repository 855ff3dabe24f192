#include <map>

#include "tests/internal/cpu_support.hpp"

namespace lazysparse::detail::cpu::test {
namespace {

struct Size {
  Index rows;
  Index cols;
};

/// Empty, small, large enough for threads, and with 64-bit indices.
constexpr std::array<Size, 6> sizes{{{0, 0}, {0, 4}, {4, 0}, {7, 5}, {6000, 900}, {40, wide_size}}};

std::vector<Index> sorted_without_duplicates(std::vector<Index> columns) {
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

Rows product_rows(const Rows& left, const Rows& right) {
  Rows product(left.size());
  for_each_entry(left, [&](Index row, Index k, Index) {
    product[row].insert(product[row].end(), right[k].begin(), right[k].end());
  });
  for (auto& row : product) row = sorted_without_duplicates(row);
  return product;
}

}  // namespace

TEST_CASE("cpu: inspect gives the exact summary") {
  const Backend backend = threaded_backend();
  for (const Size size : sizes) {
    Rows rows = random_rows(size.rows, size.cols, 0, 12, 1);
    if (size.rows > 1) rows[1] = rows[0];
    Summary expected;
    std::map<Index, Index> column_lengths;
    for_each_entry(rows, [&](Index row, Index column, Index) {
      expected.entries += 1;
      expected.row_squares += static_cast<double>(rows[row].size());
      expected.col_squares += static_cast<double>(2 * column_lengths[column]++ + 1);
      expected.longest_row = std::max(expected.longest_row, std::ssize(rows[row]));
      expected.longest_col = std::max(expected.longest_col, column_lengths[column]);
      expected.below = std::max(expected.below, row - column);
      expected.above = std::max(expected.above, column - row);
    });
    const Summary found = backend.sparse->inspect(*make_pattern(backend, rows, size.cols)).summary;
    const auto measures = [](const Summary& s) {
      return std::tie(s.entries, s.row_squares, s.col_squares, s.longest_row, s.longest_col,
                      s.below, s.above);
    };
    CHECK(measures(found) == measures(expected));
    CHECK((found.exact && found.rows == size.rows && found.cols == size.cols));
  }
}

TEST_CASE("cpu: a digest tells patterns apart") {
  const Backend backend = threaded_backend();
  const auto digest = [&](const Rows& rows, Index cols) {
    return backend.sparse->inspect(*make_pattern(backend, rows, cols)).digest;
  };
  CHECK(digest({{0}, {1, 2}}, 4) == digest({{0}, {1, 2}}, 4));
  CHECK(digest({{0}, {1, 2}}, 4) != digest({{0}, {1, 3}}, 4));
  CHECK(digest({{0}, {1, 2}}, 4) != digest({{0, 1}, {2}}, 4));
  CHECK(digest({{0}, {1, 2}}, 4) != digest({{0}, {1, 2}}, 5));
}

TEST_CASE("cpu: compress sorts, merges and drops") {
  const Backend backend = threaded_backend();
  for (const Size size : sizes) {
    std::mt19937_64 random(2);
    std::vector<std::int32_t> rows;
    std::vector<Index> columns;
    std::map<std::pair<Index, Index>, std::vector<Index>> positions;
    for (Index k = 0; k < (size.cols > 0 ? 8 * size.rows + 3 : 0); ++k) {
      rows.push_back(static_cast<std::int32_t>(random() % (size.rows + 1)));
      columns.push_back((size.cols - 1) / static_cast<Index>(1 + random() % 9));
      if (rows[k] < size.rows) positions[{rows[k], columns[k]}].push_back(k);
    }
    Rows expected(size.rows);
    Rows sources;
    for (const auto& [at, list] : positions) {
      expected[at.first].push_back(at.second);
      sources.push_back(list);
    }
    const auto result = backend.sparse->compress(size.rows, size.cols, ref(rows), ref(columns));
    CHECK(rows_of(*result.pattern) == expected);
    CHECK(rows_of(*result.sources) == sources);
    CHECK(result.sources->cols == std::ssize(rows));
  }
}

TEST_CASE("cpu: transpose names the source of each entry") {
  const Backend backend = threaded_backend();
  for (const Size size : sizes) {
    if (size.cols == wide_size) continue;  // its offsets alone would take 64 GB
    const Rows rows = random_rows(size.rows, size.cols, 0, 12, 3);
    Rows expected(size.cols);
    Rows entries(size.cols);
    for_each_entry(rows, [&](Index row, Index column, Index entry) {
      expected[column].push_back(row);
      entries[column].push_back(entry);
    });
    Rows sources(1);
    for_each_entry(entries, [&](Index, Index entry, Index) { sources[0].push_back(entry); });
    const MappedPattern result = backend.sparse->transpose(*make_pattern(backend, rows, size.cols));
    CHECK(rows_of(*result.pattern) == expected);
    CHECK(rows_of(*result.sources) == sources);
  }
}

TEST_CASE("cpu: unite merges rows") {
  const Backend backend = threaded_backend();
  for (const Size size : sizes) {
    const Rows left = random_rows(size.rows, size.cols, 0, 9, 4);
    const Rows right = random_rows(size.rows, size.cols, 0, 5, 5);
    Rows expected = left;
    for_each_entry(right, [&](Index row, Index column, Index) { expected[row].push_back(column); });
    for (auto& row : expected) row = sorted_without_duplicates(row);
    CHECK(rows_of(*backend.sparse->unite(*make_pattern(backend, left, size.cols),
                                         *make_pattern(backend, right, size.cols))) == expected);
  }
}

TEST_CASE("cpu: a product has the same rows whether they are kept from its count or found again") {
  constexpr Index inner = 60;
  const Backend roomy = threaded_backend();
  // From empty to longer than any that is sorted by rank.
  const Rows left = random_rows(400, inner, 0, 25, 6);
  const Rows right = random_rows(inner, 3000, 0, 40, 7);
  const PatternPtr a = make_pattern(roomy, left, inner);
  const PatternPtr b = make_pattern(roomy, right, 3000);
  CHECK(rows_of(*roomy.sparse->multiply({*a, *b})) == product_rows(left, right));

  const Rows picks = random_rows(400, 400, 1, 1, 8);
  const PatternPtr long_rows = roomy.sparse->multiply({*a, *b});
  CHECK(rows_of(*roomy.sparse->multiply({*make_pattern(roomy, picks, 400), *long_rows})) ==
        product_rows(picks, product_rows(left, right)));
}

TEST_CASE("cpu: multiply finds the pattern of a product") {
  const Backend backend = threaded_backend();
  for (const Size size : sizes) {
    for (const Index inner : {0, 30}) {
      const Rows left = random_rows(size.rows, inner, 0, 4, 6);
      const Rows right = random_rows(inner, size.cols, 0, 12, 7);
      const auto product = backend.sparse->multiply(
          {*make_pattern(backend, left, inner), *make_pattern(backend, right, size.cols)});
      CHECK(rows_of(*product) == product_rows(left, right));
      CHECK(product->cols == size.cols);
    }
  }
}

}  // namespace lazysparse::detail::cpu::test
