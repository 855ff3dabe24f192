// Runs on the device that LAZYSPARSE_DEVICE names, with Google Benchmark's options. Time is the
// figure to read: the CPU column includes preparing the data. A wrong result fails the program.
#include <cstdlib>
#include <exception>
#include <iostream>

#include "benchmarks/harness.hpp"
#include "benchmarks/suites.hpp"

int main(int argc, char** argv) try {
  namespace bench = lazysparse::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
  benchmark::AddCustomContext("device", lazysparse::Context::current().name());

  bench::add_headline_benchmarks();
  bench::add_matrix_vector_benchmarks();
  bench::add_cg_iteration_benchmarks();
  bench::add_gram_benchmarks();

  const auto benchmarks_run = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return benchmarks_run == 0 || bench::any_failed() ? EXIT_FAILURE : EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
