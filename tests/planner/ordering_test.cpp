// The verifier and the simulated device must each notice a plan that has lost an event.
#include <doctest/doctest.h>

#include <lazysparse/lazysparse.hpp>
#include <numeric>

#include "compiler/passes/verify.hpp"
#include "compiler/pipeline.hpp"
#include "runtime/execution/run.hpp"
#include "runtime/language/flatten.hpp"
#include "tests/planner/simulated_device.hpp"

namespace lazysparse::test {
namespace {

using detail::Program;

Vector<double> counting(std::size_t size) {
  std::vector<double> entries(size);
  std::iota(entries.begin(), entries.end(), 1);
  return Vector<double>(entries);
}

/// Three branches of different sizes, so that no two fuse, and a step that needs them all.
struct Branches {
  explicit Branches(unsigned seed) : scope(simulated_context({}, seed)) {}

  [[nodiscard]] double run(const Program& planned) const {
    detail::Engine& engine = *flat.engine();
    const detail::EngineLock lock(engine);
    const auto outputs = execute(engine, detail::Plan(planned, *engine.backend.rows), flat.values);
    return Scalar<double>(make_value(flat.engine(), {}, outputs.front())).value();
  }

  ContextScope scope;
  ScalarExpr<double> total =
      sum(sum(counting(3)) * counting(6) + sum(counting(4)) * counting(6) + sum(counting(5)));
  static constexpr double expected = 6 * 21 + 10 * 21 + 6 * 15;
  detail::Flattened flat = detail::flatten({term_of(total)});
  Program program = make_program(rewrite(flat.graph, flat.engine()->target), flat.engine()->target);
};

/// One copy of the program for each of its waits, with that wait removed.
std::vector<Program> without_each_wait(const Program& program) {
  std::vector<Program> broken;
  const auto& steps = program.regions.front().steps;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (const int other : steps[step].waits) {
      std::erase(broken.emplace_back(program).regions.front().steps[step].waits, other);
    }
  }
  return broken;
}

constexpr unsigned orders = 40;

TEST_SUITE("planner") {
  TEST_CASE("independent branches run side by side, and are right in every order") {
    for (unsigned seed = 0; seed < orders; ++seed) {
      const Branches branches(seed);
      REQUIRE(branches.program.regions.front().streams > 1);
      CHECK(branches.run(branches.program) == Branches::expected);
    }
  }

  TEST_CASE("the verifier catches each removed event") {
    const Branches branches(0);
    const std::vector<Program> broken = without_each_wait(branches.program);
    REQUIRE(broken.size() >= 2);
    CHECK_NOTHROW(verify(branches.program));
    for (const Program& program : broken) CHECK_THROWS_AS(verify(program), std::logic_error);

    Program unrecorded = branches.program;
    for (detail::Step& step : unrecorded.regions.front().steps) step.records_event = false;
    CHECK_THROWS_AS(verify(unrecorded), std::logic_error);
  }

  TEST_CASE("the simulated device catches each removed event") {
    const std::size_t waits = without_each_wait(Branches(0).program).size();
    REQUIRE(waits >= 2);
    for (std::size_t removed = 0; removed < waits; ++removed) {
      int wrong = 0;
      for (unsigned seed = 0; seed < orders; ++seed) {
        const Branches branches(seed);
        wrong += branches.run(without_each_wait(branches.program)[removed]) != Branches::expected;
      }
      CAPTURE(removed);
      CHECK(wrong > 0);
    }
  }

  TEST_CASE("the verifier catches workspace that two live results share") {
    Program program = Branches(0).program;
    int shared = 0;
    for (detail::Slot& slot : program.slots) {
      shared += slot.home == detail::Home::scratch && std::exchange(slot.offset, 0) != 0;
    }
    REQUIRE(shared > 0);
    CHECK_THROWS_AS(verify(program), std::logic_error);
  }

  TEST_CASE("the verifier catches memory that is let go before its last use") {
    const ContextScope scope(simulated_context({}, 0));
    const SparseExpr<double> A = diag(counting(3)) + identity<double>(3);
    const detail::Flattened flat = detail::flatten({term_of(sum(A))});
    Program program = make_program(rewrite(flat.graph, {}), {});
    detail::Step& first = program.regions.front().steps.front();
    first.releases = first.writes;
    CHECK_THROWS_AS(verify(program), std::logic_error);
  }
}

}  // namespace
}  // namespace lazysparse::test
