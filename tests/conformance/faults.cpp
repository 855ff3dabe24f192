#include "tests/conformance/faults.hpp"

namespace lazysparse::test {
namespace {

/// False if the work was done before the fault was due.
bool check_recovery(const OpenFaulty& open, Countdown countdown, const Triplets& a,
                    const Work& work, const Reference& expected) {
  CAPTURE(countdown.successes);
  const Fault fault = countdown.fault;
  const Context context = open(countdown);
  const ContextScope scope(context);
  const Reference u = whole_numbers<double>(a.cols);
  const Sparse<double> A = to_sparse<double>(a);
  const Vector<double> x = to_vector<double>(u);
  context.clear_caches();
  const std::int64_t bytes_before = context.statistics().bytes_in_use;

  std::vector<double> target(expected.rows());
  bool has_thrown = false;
  countdown.is_armed = true;
  for (int run = 0; run < runs_to_final_form && !has_thrown; ++run) {
    std::ranges::fill(target, 7);
    try {
      VectorView<double>(target).assign(work(A, x));
    } catch (const OutOfMemory&) {
      has_thrown = true;
      CHECK(fault == Fault::memory);
    } catch (const SolveError& error) {
      has_thrown = true;
      CHECK(fault == Fault::memory);
      CHECK_VERDICT("the cause", mentions(error.what(), "fit memory"));
    } catch (const DeviceError&) {
      has_thrown = true;
      CHECK(fault == Fault::vendor);
    }
  }
  countdown.is_armed = false;

  const Reference untouched = tabulate(expected.rows(), [](Index /*k*/) { return 7; });
  CHECK_MATCHES(Vector<double>(target), has_thrown ? untouched : expected, 1e-8);
  CHECK_MATCHES(x, u);
  CHECK_MATCHES(fetch_triplets(A), canonical(a));
  CHECK_MATCHES(work(A, x), expected, 1e-8);
  context.clear_caches();
  CHECK(context.statistics().bytes_in_use == bytes_before);
  return countdown.successes < 0;
}

}  // namespace

void check_every_fault(const OpenFaulty& open, const Triplets& a, const Reference& expected,
                       const Work& work) {
  for (const Fault fault : {Fault::memory, Fault::vendor}) {
    CAPTURE(fault);
    std::int64_t successes = 0;
    while (check_recovery(open, {fault, successes}, a, work, expected)) ++successes;
    CHECK(successes > 3);
  }
}

}  // namespace lazysparse::test
