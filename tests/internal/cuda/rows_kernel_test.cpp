#include <cmath>
#include <limits>
#include <utility>

#include "tests/internal/cuda/rows_device.hpp"

namespace lazysparse::detail::cuda::rows_test {
namespace {

using math::Complex;

/// Takes the outputs of `every_function` in turn, and compares each with the host's.
template <class T>
struct FunctionOutputs {
  template <class Expected>
  void check_next(Expected expected) {
    const auto actual = device.read<decltype(expected(0))>(operands.at(next++));
    int wrong = 0;
    for (int k = 0; k < std::ssize(a); ++k) wrong += !is_close(actual[k], widen(expected(k)));
    CHECK(wrong == 0);
  }

  template <Function F>
  void check_function() {
    CAPTURE(name_of(F));
    if constexpr (F == Function::cast) {
      [&]<class... To>(To...) {
        (check_next([&](int k) { return math::convert<To, T>(a[k]); }), ...);
      }(0.0F, 0.0, Complex<float>{}, Complex<double>{}, false, 0, 0LL);
    } else if constexpr (!math::is_defined(F, math::element_of<T>)) {
      return;
    } else if constexpr (F == Function::where) {
      check_next([&](int k) -> T { return mask[k] ? a[k] : b[k]; });
    } else if constexpr (F > Function::where) {
      check_next([&](int k) { return math::draw<F, T>(k, k, k); });
    } else if constexpr (math::argument_count(F) == 1) {
      check_next([&](int k) { return math::apply<F, T>(a[k]); });
    } else {
      check_next([&](int k) { return math::apply<F, T>(a[k], b[k]); });
    }
  }

  TestDevice& device;
  const std::vector<RowOperand>& operands;
  const std::vector<T>& a;
  const std::vector<T>& b;
  const std::vector<bool>& mask;
  std::size_t next = 3;
};

TEST_CASE_TEMPLATE("GPU kernels compute every function as the host does" * needs_gpu(), T, float,
                   double, Complex<float>, Complex<double>, bool, int, long long) {
  constexpr int rows = 333;
  TestDevice device;
  std::vector<T> a = random_items<T>(rows, 1);
  const std::vector<T> b = random_items<T>(rows, 2);
  a[7] = b[7];
  if (math::element_of<T> == Element::boolean) a[8] = T{};
  std::vector<bool> mask(rows);
  for (int k = 0; k < rows; k += 3) mask[k] = true;

  const StepWriter step = every_function(math::element_of<T>);
  std::vector operands{device.array(a), device.array(b), device.array(mask)};
  for (const Instruction& instruction : step.instructions) {
    if (instruction.code == Code::store) operands.push_back(device.output(rows, instruction.type));
  }
  device.run(step, each_kind_of_kernel(), rows, operands);

  FunctionOutputs<T> outputs{device, operands, a, b, mask};
  [&]<int... F>(std::integer_sequence<int, F...>) {
    (outputs.template check_function<static_cast<Function>(F)>(), ...);
  }
  (std::make_integer_sequence<int, static_cast<int>(Function::random_normal) + 1>{});
  CHECK(outputs.next == operands.size());
}

template <class T>
struct Reduced {
  Reduced(TestDevice& device, bool generated, const std::vector<T>& terms) {
    std::vector operands{device.array(terms)};
    for (int k = 0; k < 4; ++k) operands.push_back(device.output(1, math::element_of<T>));
    device.run(every_reduction(math::element_of<T>), generated, std::ssize(terms), operands);
    sum = device.read<T>(operands[1])[0];
    norm = device.read<math::RealOf<T>>(operands[2])[0];
    least = device.read<T>(operands[3])[0];
    greatest = device.read<T>(operands[4])[0];
  }

  T sum;
  math::RealOf<T> norm;
  T least;
  T greatest;
};

TEST_CASE_TEMPLATE("GPU reductions are right and repeat bit for bit" * needs_gpu(), T, float,
                   double, Complex<float>, Complex<double>) {
  TestDevice device;
  const bool generated = each_kind_of_kernel();
  for (const int rows : {0, 1, 33, 1000, 300'001}) {
    CAPTURE(rows);
    const std::vector<T> terms = random_items<T>(rows, 3);
    std::complex<double> sum;
    double squares = 0;
    double least = std::numeric_limits<double>::infinity();
    double greatest = -least;
    for (const T term : terms) {
      sum += widen(term);
      squares += std::norm(widen(term));
      least = std::min(least, widen(term).real());
      greatest = std::max(greatest, widen(term).real());
    }
    const Reduced<T> reduced(device, generated, terms);
    CHECK(is_close(reduced.sum, sum));
    CHECK(is_close(reduced.norm, std::sqrt(squares)));
    if constexpr (math::is_real<T>) {
      CHECK(reduced.least == least);
      CHECK(reduced.greatest == greatest);
    }
    CHECK(Reduced<T>(device, generated, terms).sum == reduced.sum);
  }
}

TEST_CASE("GPU reductions survive extreme terms and pass on NaN" * needs_gpu()) {
  TestDevice device;
  const bool generated = each_kind_of_kernel();
  for (const double term : {1e-300, 1e300}) {
    CHECK(is_close(Reduced(device, generated, std::vector(10'000, term)).norm / term, 100));
  }
  std::vector terms(10'000, 1.0);
  std::memset(&terms[17], 0xff, sizeof(double));  // the NaN that looks like an empty mailbox
  const Reduced reduced(device, generated, terms);
  for (const double result : {reduced.sum, reduced.norm, reduced.least, reduced.greatest}) {
    CHECK(std::isnan(result));
  }
}

TEST_CASE("every row sees a scalar as it was before the step overwrote it" * needs_gpu()) {
  StepWriter step;
  step.phase = Phase::before;
  const int count = step.load(Element::f64, 0);
  const int one = step.load(Element::f64, 1);
  step.phase = Phase::rows;
  step.store(step.map(Function::add, {step.load(Element::f64, 2), count}), 2);
  step.phase = Phase::after;
  step.store(step.map(Function::add, {count, one}), 0);

  constexpr int rows = 400'000;
  TestDevice device;
  const bool generated = each_kind_of_kernel();
  const std::vector operands{device.array<double>({1}), TestDevice::immediate(1.0),
                             device.array(std::vector(rows, 0.0))};
  for (int k = 0; k < 10; ++k) device.run(step, generated, rows, operands);
  CHECK(device.read<double>(operands[0])[0] == 11);
  CHECK(std::ranges::count(device.read<double>(operands[2]), 55.0) == rows);
}

TEST_CASE_TEMPLATE("GPU kernels look entries up in patterns" * needs_gpu(), Index, int, long long) {
  // Row 1 is empty, and column 5 has no row to mirror it.
  const HostPattern host{.cols = 6, .offsets = {0, 3, 3, 5, 6}, .columns = {0, 2, 5, 0, 1, 3}};
  TestDevice device;
  std::vector operands{device.pattern<Index>(host), device.array<int>({10, 11, 12, 13, 14, 15})};
  for (int k = 0; k < 3; ++k) operands.push_back(device.output(6, Element::i64));
  operands.push_back(device.output(6, Element::i32));
  operands.push_back(device.output(1, Element::i64));
  device.run(every_lookup(), each_kind_of_kernel(), 6, operands);

  using Indices = std::vector<long long>;
  CHECK(device.read<long long>(operands[2]) == Indices{0, 0, 0, 2, 2, 3});
  CHECK(device.read<long long>(operands[3]) == Indices{0, 2, 5, 0, 1, 3});
  CHECK(device.read<long long>(operands[4]) == Indices{0, 3, -1, 1, -1, 5});
  CHECK(device.read<int>(operands[5]) == std::vector{10, 13, 0, 11, 0, 15});
  CHECK(device.read<long long>(operands[6]) == Indices{6});
}

}  // namespace
}  // namespace lazysparse::detail::cuda::rows_test
