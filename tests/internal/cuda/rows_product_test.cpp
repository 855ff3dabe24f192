#include <functional>
#include <limits>
#include <set>

#include "runtime/cuda/device/slice_format.hpp"
#include "tests/internal/cuda/rows_device.hpp"

namespace lazysparse::detail::cuda::rows_test {
namespace {

using math::Complex;

HostPattern pattern_of(int rows, int cols, const std::function<std::set<int>(int)>& columns_of) {
  HostPattern pattern;
  pattern.cols = cols;
  for (int row = 0; row < rows; ++row) {
    for (const int column : columns_of(row)) {
      if (column >= 0 && column < cols) pattern.columns.push_back(column);
    }
    pattern.end_row();
  }
  return pattern;
}

std::set<int> scattered(int row, int count, int first, int window) {
  std::set<int> columns;
  for (int k = 0; k < count; ++k) {
    const double place = math::draw<Function::random_uniform, double>(k, row, 0);
    columns.insert(first + static_cast<int>(place * window));
  }
  return columns;
}

struct Example {
  HostPattern pattern;
  /// That of the first slice.
  SliceForm form;
  bool is_packed = true;
};

/// In each, the rows differ in length and the last slice is not full.
std::vector<Example> examples() {
  const auto stencil = [](int row) {
    return std::set{row - 10, row % 10 == 0 ? row : row - 1, row, row + 1, row + 10};
  };
  const auto tall_band = [](int row) { return scattered(row, 5 + row % 5, row / 4, 64); };
  const auto gappy_band = [](int row) { return scattered(row, row % 13, row / 4, 640); };
  const auto anywhere = [](int row) { return scattered(row, 3 + row % 3, 0, 70'000); };
  const auto uneven = [](int row) { return scattered(row, row % 23 == 3 ? 700 : row % 6, 0, 900); };
  const auto growing = [](int row) { return scattered(row, row / 8 + row % 3, 0, 500); };
  const auto spanning = [](int last) {
    return [last](int row) { return std::set{row % 2, last}; };
  };
  return {{pattern_of(1001, 1001, stencil), SliceForm::diagonals},
          {pattern_of(1001, 300, tall_band), SliceForm::narrow},
          {pattern_of(333, 500, growing), SliceForm::narrow},
          {pattern_of(77, 70'000, anywhere), SliceForm::wide},
          {pattern_of(fewest_jagged_rows + 9, 9000, gappy_band), SliceForm::jagged_narrow},
          {pattern_of(fewest_jagged_rows + 9, 70'000, anywhere), SliceForm::jagged_wide},
          {pattern_of(300, 900, uneven), SliceForm::ragged},
          {pattern_of(40, 65'535, spanning(65'534)), SliceForm::narrow},
          {pattern_of(40, 65'536, spanning(65'535)), SliceForm::wide},
          {pattern_of(40, 0, stencil), SliceForm::diagonals},
          {pattern_of(1001, 1001, stencil), SliceForm::diagonals, false},
          {pattern_of(333, 500, growing), SliceForm::narrow, false},
          {pattern_of(300, 900, uneven), SliceForm::ragged, false},
          {pattern_of(5, 900, [](int row) { return scattered(row, 700, 0, 900); }),
           SliceForm::ragged, false},
          {pattern_of(fewest_jagged_rows + 9, 9000, gappy_band), SliceForm::jagged_narrow, false}};
}

/// The outputs of `every_product`.
template <class T, class Index = int>
std::vector<std::vector<T>> products(TestDevice& device, bool generated, const Example& example,
                                     const std::vector<T>& values, const std::vector<T>& x) {
  constexpr Element element = math::element_of<T>;
  const HostPattern& pattern = example.pattern;
  std::vector operands{device.pattern<Index>(pattern), device.array(values), device.array(x)};
  const TestDevice::Packed packed = device.pack(pattern, operands[1], element);
  Slice first{};
  device.gpu->download(&first, packed.layout->operand.data, sizeof(first));
  CHECK(first.form == example.form);

  operands.push_back(packed.layout->operand);
  operands.push_back(packed.values->operand);
  for (int k = 0; k < 5; ++k) operands.push_back(device.output(pattern.rows(), element));
  device.run(every_product(element, example.is_packed), generated, pattern.rows(), operands);
  std::vector<std::vector<T>> outputs;
  for (int k = 5; k < 10; ++k) outputs.push_back(device.read<T>(operands[k]));
  return outputs;
}

TEST_CASE_TEMPLATE("GPU row products match a host loop, in every form of slice" * needs_gpu(), T,
                   float, double, Complex<float>, Complex<double>) {
  TestDevice device;
  const bool generated = each_kind_of_kernel();
  for (const Example& example : examples()) {
    const HostPattern& pattern = example.pattern;
    CAPTURE(pattern.cols);
    const std::vector<T> values = random_items<T>(std::ssize(pattern.columns), 1);
    const std::vector<T> x = random_items<T>(pattern.cols, 2);
    const auto actual = products<T>(device, generated, example, values, x);
    CHECK(products<T, long long>(device, generated, example, values, x) == actual);

    std::array<int, 5> wrong{};
    for (int row = 0; row < pattern.rows(); ++row) {
      std::array<std::complex<double>, 5> expected{};
      for (int entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        const std::complex<double> value = widen(values[entry]);
        const std::complex<double> item = widen(x[pattern.columns[entry]]);
        const std::array<std::complex<double>, 5> terms{value * item, value * item, item, value, 1};
        for (int k = 0; k < 5; ++k) expected[k] += terms[k];
      }
      for (int k = 0; k < 5; ++k) wrong[k] += !is_close(actual[k][row], expected[k]);
    }
    CHECK(wrong == std::array<int, 5>{});
  }
}

TEST_CASE("an infinity in x reaches only the rows with an entry in its column" * needs_gpu()) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  TestDevice device;
  const bool generated = each_kind_of_kernel();
  for (const Example& example : examples()) {
    const HostPattern& pattern = example.pattern;
    CAPTURE(pattern.cols);
    std::vector x(pattern.cols, 1.0);
    for (int column = 0; column < pattern.cols; column += 9) x[column] = infinity;
    std::vector expected(pattern.rows(), 0.0);
    for (int row = 0; row < pattern.rows(); ++row) {
      for (int entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        expected[row] += x[pattern.columns[entry]];
      }
    }
    const std::vector ones(pattern.columns.size(), 1.0);
    const auto actual = products<double>(device, generated, example, ones, x);
    CHECK(actual[0] == expected);
    CHECK(actual[1] == expected);
  }
}

TEST_CASE("a matrix without rows packs into nothing" * needs_gpu()) {
  TestDevice device;
  CHECK(device.pack({}, {}, Element::f64).values->operand.size == 0);
}

}  // namespace
}  // namespace lazysparse::detail::cuda::rows_test
