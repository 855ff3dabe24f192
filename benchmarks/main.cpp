// Runs on the device that LAZYSPARSE_DEVICE names. Time is the figure to read: the CPU column
// includes preparing the data. A wrong result fails the program. run.py makes tables of the output.
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string_view>

#include "benchmarks/device.hpp"
#include "benchmarks/peers/peers.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"

namespace lazysparse::bench {
namespace {

struct Options {
  Selection selection;
  std::string matrix_folder;
};

void print_help() {
  std::cout << "  --slow             also the benchmarks whose names end in /slow\n"
               "  --matrices=FOLDER  also the Matrix Market files in this folder\n"
               "  --export=FOLDER    write the standard matrices there, for other peers\n"
               "  --after=NAME       only the benchmarks after this one\n";
  benchmark::PrintDefaultHelp();
}

/// Of what Google Benchmark has left.
Options parse_options(std::span<char*> arguments) {
  Options options;
  for (const std::string_view argument : arguments) {
    const auto read = [&](std::string_view prefix, std::string& value) {
      if (argument.starts_with(prefix)) value = argument.substr(prefix.size());
      return argument.starts_with(prefix);
    };
    if (argument == "--slow") {
      options.selection.with_slow = true;
    } else if (!read("--matrices=", options.matrix_folder) &&
               !read("--export=", options.selection.export_folder) &&
               !read("--after=", options.selection.after)) {
      throw std::runtime_error("Unknown option " + std::string(argument) + ". Try --help.");
    }
  }
  return options;
}

void add_tables(const std::string& matrix_folder) {
  const auto files = matrix_folder.empty() ? std::vector<Matrix>() : matrix_files(matrix_folder);
  add_bandwidth_table();
  add_headline_tables(files);
  add_product_tables(files);
  add_cg_iteration_table();
  add_gram_tables(files);
  add_overhead_tables();
  if (!on_gpu()) add_reading_tables();
  if (on_gpu()) {
    add_wide_product_table();
#ifdef LAZYSPARSE_WITH_CUDA
    add_cuda_peers();
#endif
  } else {
    add_eigen_peers();
    add_cholmod_peer();
  }
}

}  // namespace
}  // namespace lazysparse::bench

int main(int argc, char** argv) try {
  namespace bench = lazysparse::bench;
  benchmark::Initialize(&argc, argv, bench::print_help);
  const auto options = bench::parse_options({argv + 1, argv + argc});
  benchmark::AddCustomContext("device", lazysparse::Context::current().name());
  bench::add_tables(options.matrix_folder);
  bench::register_benchmarks(options.selection);

  const auto benchmarks_run = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return benchmarks_run == 0 || bench::any_failed() ? EXIT_FAILURE : EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
