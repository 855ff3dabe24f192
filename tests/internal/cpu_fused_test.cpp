#include <cmath>
#include <limits>

#include "runtime/kernels/scalar_math.hpp"
#include "tests/internal/cpu_support.hpp"

namespace lazysparse::detail::cpu::test {
namespace {

template <class T>
auto reduced(Reduction reduction, std::vector<T> items, int threads = 3) {
  Step step;
  const int result = step.reduce(reduction, step.load(items));
  step.phase = Phase::after;
  std::vector<T> total(1);
  step.store(total, step.map(Function::cast, element_for<T>, {result}));
  step.run(make_backend({.threads = threads}), std::ssize(items));
  return total[0];
}

}  // namespace

TEST_CASE_TEMPLATE("cpu: updates in place, with a sum of products", T, LAZYSPARSE_CPU_FIELDS) {
  for (const Index size : {0, 3, 20'011}) {
    auto x = whole_numbers<T>(size, 1);
    auto y = whole_numbers<T>(size, 2);
    std::vector<T> z(size);
    std::vector<T> dot(1, T{9});
    auto [new_x, new_y, new_z] = std::tuple(x, y, z);
    T new_dot{};
    for (Index i = 0; i < size; ++i) {
      new_x[i] = y[i] + T{-2} * x[i];
      new_y[i] = y[i] - T{-2} * x[i];
      new_z[i] = T{-2} * x[i] - y[i];
      new_dot += new_x[i] * y[i];
    }

    Step step;
    step.phase = Phase::before;
    const int factor = step.map(Function::negate, {step.constant(T{2})});
    step.phase = Phase::rows;
    const int a = step.load(x);
    const int b = step.load(y);
    const auto scaled = [&] { return step.map(Function::multiply, {factor, a}); };
    const int sum = step.map(Function::add, {b, scaled()});
    const int difference = step.map(Function::subtract, {b, scaled()});
    const int reversed = step.map(Function::subtract, {scaled(), b});
    const int total = step.reduce(Reduction::sum, step.map(Function::multiply, {sum, b}));
    step.store(x, sum);
    step.store(y, difference);
    step.store(z, reversed);
    step.phase = Phase::after;
    step.store(dot, total);
    step.run(threaded_backend(), size);
    CHECK(std::tie(x, y, z, dot[0]) == std::tie(new_x, new_y, new_z, new_dot));
  }
}

TEST_CASE("cpu: stores may swap arrays, repeat a register or spread a scalar") {
  auto x = whole_numbers<double>(600, 1);
  auto y = whole_numbers<double>(600, 2);
  const auto [old_x, old_y] = std::pair(x, y);
  std::vector<double> first(600);
  std::vector<double> second(600);
  std::vector<double> filled(600);
  Step step;
  step.phase = Phase::before;
  const int seven = step.constant(7.0);
  step.phase = Phase::rows;
  const int a = step.load(x);
  const int b = step.load(y);
  const int copy = step.map(Function::real, {a});
  step.store(x, b);
  step.store(y, a);
  step.store(first, copy);
  step.store(second, copy);
  step.store(filled, seven);
  step.run(threaded_backend(), 600);
  CHECK(std::tie(x, y, first, second) == std::tie(old_y, old_x, old_x, old_x));
  CHECK(filled == std::vector<double>(600, 7));
}

TEST_CASE("cpu: masks, casts, gathers and random numbers") {
  constexpr Index size = 700;
  auto table = whole_numbers<std::int32_t>(500, 1);
  std::vector<float> result(size);
  Step step;
  step.phase = Phase::before;
  const int shift = step.constant(Index{100});
  const int zero = step.constant(0.0F);
  step.phase = Phase::rows;
  const int row = step.add(Code::row, Element::i64, {});
  const int position = step.map(Function::subtract, {row, shift});
  const int item = step.add(Code::gather, Element::i32, {position}, {step.operand(table)});
  const int number = step.map(Function::cast, Element::f32, {item});
  const int noise = step.map(Function::random_uniform, Element::f32, {row, shift, shift});
  const int negative = step.map(Function::less, {number, zero});
  step.store(result, step.map(Function::where, {negative, noise, number}));
  step.run(threaded_backend(), size);

  std::vector<float> expected(size);
  for (Index i = 100; i < 600; ++i) {
    expected[i] = table[i - 100] < 0 ? math::draw<Function::random_uniform, float>(i, 100, 100)
                                     : static_cast<float>(table[i - 100]);
  }
  CHECK(result == expected);
}

TEST_CASE("cpu: reductions at the edges of the range") {
  using Items = std::vector<double>;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(reduced(Reduction::min, Items{}) == infinity);
  CHECK(reduced(Reduction::max, Items{}) == -infinity);
  CHECK(reduced(Reduction::min, whole_numbers<Index>(30'000, 1)) == -3);
  CHECK(reduced(Reduction::max, whole_numbers<float>(30'000, 1)) == 3);
  for (const double scale : {0.0, 0x1p-1000, 1.0, 0x1p1000}) {
    CHECK(reduced(Reduction::norm, Items(900, scale)) == 30 * scale);
  }
  CHECK(reduced(Reduction::norm, std::vector(100, std::complex<float>(3, 4))) == 50.0F);

  Items with_nan(100, 1);
  with_nan[17] = std::nan("");
  for (const auto reduction : {Reduction::sum, Reduction::norm, Reduction::min, Reduction::max}) {
    CHECK(std::isnan(reduced(reduction, with_nan)));
  }

  std::vector<float> cancelling(1000, 1);
  cancelling.front() = 0x1p30F;
  cancelling.back() = -0x1p30F;
  CHECK(reduced(Reduction::sum, cancelling) == 998);
}

TEST_CASE("cpu: a sum has the same bits on any number of threads") {
  std::vector<double> items(100'003);
  for (Index i = 0; i < std::ssize(items); ++i) items[i] = std::sin(static_cast<double>(i));
  const double alone = reduced(Reduction::sum, items, 1);
  for (const int threads : {2, 7}) CHECK(reduced(Reduction::sum, items, threads) == alone);
}

TEST_CASE("cpu: a loop ends with its status, and a guarded step only forwards that") {
  const Backend backend = threaded_backend();
  std::vector<double> x{1};
  Step doubling;
  const int item = doubling.load(x);
  doubling.store(x, doubling.map(Function::add, {item, item}));

  std::array<Index, 2> status{};
  ResidentLoop loop;
  loop.status = status.data();
  loop.most_iterations = 100;
  loop.iterate = [&](int parity) {
    doubling.run(backend, 1, &status[parity]);
    status[1 - parity] = x[0] >= 8 ? 1 : 0;
  };
  backend.rows->run_loop(loop);
  CHECK(x[0] == 8);

  doubling.run(backend, 1, &status[1], status.data());
  CHECK(x[0] == 8);
  CHECK(status[0] == 1);
}

}  // namespace lazysparse::detail::cpu::test
