#include "tests/internal/cuda/vendor_bench.hpp"

#include <algorithm>
#include <numeric>

namespace lazysparse::detail::cuda::vendor_test {
namespace {

template <class Stored, class Given>
void upload_as(Queue& queue, void* to, const std::vector<Given>& items) {
  const std::vector<Stored> stored(items.begin(), items.end());
  queue.upload(to, stored.data(), std::ssize(stored) * sizeof(Stored));
}

template <class Stored, class Wanted>
std::vector<Wanted> download_as(Queue& queue, const void* from, Index count) {
  std::vector<Stored> stored(count);
  queue.download(stored.data(), from, count * sizeof(Stored));
  return {stored.begin(), stored.end()};
}

void upload_indices(Queue& queue, void* to, const std::vector<Index>& items, Element width) {
  if (width == Element::i64) return upload_as<Index>(queue, to, items);
  upload_as<int>(queue, to, items);
}

Index parts_of(Element element) { return is_complex_element(element) ? 2 : 1; }

}  // namespace

ArrayRef Bench::output(Index size, Element element) {
  const ArrayRef made = arrays_.emplace_back(*backend.pool, element, size).items;
  const std::vector<unsigned char> all_bits(made.bytes(), 0xff);
  backend.queue->upload(made.data, all_bits.data(), made.bytes());
  return made;
}

ArrayRef Bench::array(const Numbers& items, Element element) {
  std::vector<double> parts;
  for (const Number item : items) {
    parts.push_back(item.real());
    if (is_complex_element(element)) parts.push_back(item.imag());
  }
  const ArrayRef made = output(std::ssize(items), element);
  if (is_single(element)) {
    upload_as<float>(*backend.queue, made.data, parts);
  } else {
    upload_as<double>(*backend.queue, made.data, parts);
  }
  return made;
}

ArrayRef Bench::indices(const std::vector<Index>& items, Element width) {
  const ArrayRef made = output(std::ssize(items), width);
  upload_indices(*backend.queue, made.data, items, width);
  return made;
}

PatternPtr Bench::pattern(const Rows& rows, Index cols) {
  std::vector<Index> offsets{0};
  std::vector<Index> columns;
  for (const auto& row : rows) {
    columns.insert(columns.end(), row.begin(), row.end());
    offsets.push_back(std::ssize(columns));
  }
  auto made = std::make_shared<Pattern>(*backend.pool, std::ssize(rows), cols, offsets.back());
  upload_indices(*backend.queue, made->offsets.data(), offsets, made->index);
  upload_indices(*backend.queue, made->columns.data(), columns, made->index);
  return made;
}

Numbers Bench::read(ArrayRef array) const {
  const Index stride = parts_of(array.element);
  const auto download =
      is_single(array.element) ? download_as<float, double> : download_as<double, double>;
  const std::vector<double> parts = download(*backend.queue, array.data, array.size * stride);
  Numbers items(array.size);
  for (Index k = 0; k < array.size; ++k) {
    items[k] = {parts[k * stride], stride == 2 ? parts[k * stride + 1] : 0};
  }
  return items;
}

Rows Bench::read(const Pattern& pattern) const {
  const auto download = pattern.is_wide() ? download_as<Index, Index> : download_as<int, Index>;
  return {{pattern.rows, pattern.cols, pattern.entries},
          download(*backend.queue, pattern.offsets.data(), pattern.rows + 1),
          download(*backend.queue, pattern.columns.data(), pattern.entries)};
}

bool is_close(const Numbers& actual, const Numbers& expected, Element element) {
  double largest = 0;
  for (const Number item : expected) largest = std::max(largest, std::abs(item));
  const double tolerance = (is_single(element) ? 1e-4 : 1e-12) * largest;
  return std::ranges::equal(actual, expected,
                            [&](Number a, Number b) { return std::abs(a - b) <= tolerance; });
}

Numbers tainted_numbers(Index count, unsigned seed) {
  Numbers items = whole_numbers(count, seed);
  if (count == 0) return items;
  items[count / 2] = std::numeric_limits<double>::infinity();
  items[0] = std::numeric_limits<double>::quiet_NaN();
  return items;
}

Numbers comparable(Numbers items) {
  std::ranges::replace_if(items, std::not_fn(is_finite), Number{0.5});
  return items;
}

Rows arrow_rows(Index size) {
  Rows rows(size);
  rows[0].resize(size);
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (Index row = 1; row < size; ++row) rows[row] = {0, row};
  return rows;
}

Numbers shifted_blocks(Index size, Index count) {
  Numbers blocks = whole_numbers(size * size * count, 3);
  for (Index column = 0; column < size * count; ++column) {
    blocks[column * size + column % size] = 0;
    blocks[column * size + (column + 1) % size] = 8.0 * static_cast<double>(size);
  }
  return blocks;
}

Rows with_diagonal(Rows rows) {
  for (Index row = 0; row < std::ssize(rows); ++row) {
    const auto place = std::ranges::lower_bound(rows[row], row);
    if (place == rows[row].end() || *place != row) rows[row].insert(place, row);
  }
  return rows;
}

Numbers with_heavy_diagonal(const Rows& rows, double weight) {
  Index entries = 0;
  for (const auto& row : rows) entries += std::ssize(row);
  Numbers values = whole_numbers(entries, 2);
  cpu::test::for_each_entry(rows, [&](Index row, Index column, Index entry) {
    values[entry] += row == column ? weight : 0;
  });
  return values;
}

Numbers dominant_bands(Index size) {
  Numbers bands = whole_numbers(3 * size, 1);
  for (Index row = 0; row < size; ++row) bands[size + row] += 30;
  bands.front() = bands.back() = 0;
  return bands;
}

}  // namespace lazysparse::detail::cuda::vendor_test
