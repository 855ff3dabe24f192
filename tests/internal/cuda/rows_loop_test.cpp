#include "compiler/operation.hpp"
#include "runtime/cuda/rows/graph_runner.hpp"
#include "tests/internal/cuda/rows_device.hpp"

namespace lazysparse::detail::cuda::rows_test {
namespace {

/// Adds 1 to every item of an array, and in a second step ends once their sum reaches a goal.
class CountingLoop {
 public:
  CountingLoop(TestDevice& device, bool generated, int rows)
      : device_(device),
        rows_(rows),
        items_(device.array(std::vector(rows, 0LL))),
        goal_(device.output(1, Element::i64)),
        status_(device.output(2, Element::i64)) {
    StepWriter add;
    add.phase = Phase::before;
    const int one = add.load(Element::i64, 1);
    add.phase = Phase::rows;
    add.store(add.map(Function::add, {add.load(Element::i64, 0), one}), 0);
    add_ = device.prepare(add, generated);

    StepWriter test;
    const int sum = test.reduce(Reduction::sum, test.load(Element::i64, 0));
    test.phase = Phase::after;
    const int reached = test.map(Function::less_equal, {test.load(Element::i64, 1), sum});
    test.store(test.map_to(Element::i64, Function::cast, {reached}), 2);
    test_ = device.prepare(test, generated);
  }

  /// Goes on from where it is.
  void run_to(long long count, std::int64_t most_iterations = 1000, int identity = 0) {
    const long long goal = count * rows_;
    const std::array status{count == 0 ? LoopStatus::finished : LoopStatus::running,
                            LoopStatus::running};
    device_.gpu->upload(goal_.data, &goal, sizeof(goal));
    device_.gpu->upload(status_.data, status.data(), sizeof(status));
    ResidentLoop loop{.status = static_cast<std::int64_t*>(status_.data),
                      .most_iterations = most_iterations,
                      .launches = 2,
                      .rows = rows_,
                      .identity = {},
                      .iterate = [this](int parity) { iterate(parity); }};
    loop.identity.add(identity);
    device_.kernels->run_loop(loop);
  }

  [[nodiscard]] bool is_at(long long count) const {
    return std::ranges::count(device_.read<long long>(items_), count) == rows_;
  }

  [[nodiscard]] std::int64_t graph_launches() const {
    Statistics statistics;
    device_.kernels->count(statistics);
    return statistics.graph_launches;
  }

  int iterations_queued = 0;
  /// Runs in every iteration, after its steps.
  std::function<void()> extra_call = [] {};

 private:
  void iterate(int parity) {
    ++iterations_queued;
    auto* status = static_cast<std::int64_t*>(status_.data);
    std::int64_t* next = status + 1 - parity;
    const std::array to_add{items_, TestDevice::immediate(1LL)};
    const std::array to_test{items_, goal_, RowOperand{.data = next}};
    device_.kernels->launch(*add_, {.operands = to_add, .rows = rows_, .guard = status + parity});
    device_.kernels->launch(
        *test_, {.operands = to_test, .rows = rows_, .guard = status + parity, .forward = next});
    extra_call();
  }

  TestDevice& device_;
  int rows_;
  RowOperand items_;
  RowOperand goal_;
  RowOperand status_;
  std::shared_ptr<RowKernel> add_;
  std::shared_ptr<RowKernel> test_;
};

TEST_CASE("a resident loop stops after exactly the right iteration" * needs_gpu()) {
  const bool generated = each_kind_of_kernel();
  for (const int count : {0, 1, 2, 3, 18, 19, 41}) {
    CAPTURE(count);
    TestDevice device;
    CountingLoop loop(device, generated, count == 3 ? 400'003 : 1000);
    loop.run_to(count);
    CHECK(loop.is_at(count));
    if (test::environment("LAZYSPARSE_HOST_LOOPS") != "1") CHECK(loop.graph_launches() == 1);
  }
}

TEST_CASE("a loop of few iterations needs no graph" * needs_gpu()) {
  TestDevice device;
  CountingLoop loop(device, false, 100);
  loop.run_to(2, 3);
  CHECK(loop.is_at(2));
  CHECK(loop.graph_launches() == 0);
}

TEST_CASE("a loop's graph is launched again until others push it out" * needs_gpu()) {
  TestDevice device;
  CountingLoop loop(device, true, 100);
  loop.run_to(5, 8);
  loop.iterations_queued = 0;
  loop.run_to(12, 8);
  CHECK(loop.iterations_queued == 0);

  int count = 12;
  for (int other = 1; other <= int{GraphRunner::most_graphs}; ++other) {
    loop.run_to(count += 5, 8, other);
  }
  loop.iterations_queued = 0;
  loop.run_to(count += 5, 8);
  CHECK(loop.iterations_queued > 0);
  device.kernels->clear_caches();
  CHECK(loop.is_at(count));
}

TEST_CASE("an idle graph is rewritten for a loop over other arrays" * needs_gpu()) {
  TestDevice device;
  CountingLoop first(device, true, 100);
  CountingLoop second(device, true, 3000);
  int count = 0;
  for (int other = 1; other <= int{GraphRunner::most_graphs}; ++other) {
    first.run_to(count += 5, 8, other);
  }
  second.run_to(23, 8);
  CHECK(second.is_at(23));
  second.run_to(31, 8);
  CHECK(second.is_at(31));
  CHECK(first.is_at(count));

  // As many nodes, but joined by edges of another kind.
  CountingLoop interpreted(device, false, 400'003);
  interpreted.run_to(29, 8, -1);
  CHECK(interpreted.is_at(29));
}

TEST_CASE("a loop that cannot be captured runs without a graph" * needs_gpu()) {
  TestDevice device;
  CountingLoop loop(device, true, 100);
  loop.extra_call = [&] { device.gpu->synchronize(); };
  loop.run_to(37);
  CHECK(loop.is_at(37));
  CHECK(loop.graph_launches() == 0);
}

TEST_CASE("a loop that no WHILE node can hold is launched trip by trip" * needs_gpu()) {
  TestDevice device;
  CountingLoop loop(device, true, 100);
  const cudaHostFn_t host_work = [](void* /*data*/) {};
  loop.extra_call = [&] {
    device.gpu->check(cudaLaunchHostFunc(device.gpu->stream(), host_work, nullptr), "a host call");
  };
  loop.run_to(37);
  CHECK(loop.is_at(37));
  CHECK(loop.graph_launches() > 1);
}

}  // namespace
}  // namespace lazysparse::detail::cuda::rows_test
