// The main of every test executable. What could not run shows as skipped, never as passed.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <lazysparse/errors.hpp>
#include <span>
#include <string_view>

#include "tests/support/context.hpp"
#include "tests/support/data.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

/// doctest calls a run of no cases or subcases a success, and tells of them to reporters only.
struct EmptyRunListener : doctest::IReporter {
  static inline bool run_was_empty = false;
  static inline bool ran_no_subcase = false;

  explicit EmptyRunListener(const doctest::ContextOptions& /*options*/) {}
  void test_run_start() override { ran_no_subcase = true; }
  void test_run_end(const doctest::TestRunStats& stats) override {
    run_was_empty = stats.numTestCasesPassingFilters == 0;
  }
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {
    ran_no_subcase = false;
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_case_start(const doctest::TestCaseData& /*test*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
};

int skip(std::string_view reason) {
  constexpr int skip_status = 77;
  std::cout << "Skipped: " << reason << '\n';
  return skip_status;
}

bool selects_subcases(std::string_view argument) {
  return argument.find("-subcase=") != std::string_view::npos ||
         argument.find("-sc=") != std::string_view::npos;
}

int run(std::span<char*> arguments) {
  doctest::registerReporter<EmptyRunListener>("empty_run", 0, false);
  doctest::Context tests(static_cast<int>(arguments.size()), arguments.data());
  if (data_folder().empty()) {
    const std::string_view data_only = "--test-suite=data";
    if (std::find(arguments.begin(), arguments.end(), data_only) != arguments.end()) {
      return skip("LAZYSPARSE_TEST_DATA does not name the folder of public matrices.");
    }
    tests.addFilter("test-suite-exclude", "data");
  }

  std::optional<ContextScope> scope;
  try {
    scope.emplace(fresh_context());
  } catch (const DeviceError& error) {
    if (!environment("LAZYSPARSE_REQUIRE_GPU").empty()) throw;
    return skip(error.what());
  }

  const int status = tests.run();
  if (Context::current().statistics().kernels_not_compiled > 0) {
    std::cerr << "Some generated kernels could not be compiled, and so were not tested.\n";
    return EXIT_FAILURE;
  }
  const bool missed_subcases =
      EmptyRunListener::ran_no_subcase && std::ranges::any_of(arguments, selects_subcases);
  if (!EmptyRunListener::run_was_empty && !missed_subcases) return status;
  std::cerr << "The filter selects no " << (missed_subcases ? "subcase" : "test case") << ".\n";
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace lazysparse::test

int main(int argc, char** argv) {
  try {
    return lazysparse::test::run({argv, static_cast<std::size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << "The tests cannot run: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
