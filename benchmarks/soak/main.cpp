// Evaluates on ever new patterns, and prints the memory in use at each tenth of the way.
// A full run fails if that grows after the caches have filled.
// Usage: lazysparse_soak [EVALUATIONS]
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <lazysparse/lazysparse.hpp>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>

#ifdef LAZYSPARSE_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

namespace ls = lazysparse;

namespace {

constexpr int kinds_of_work = 4;
constexpr std::int64_t evaluations_that_fill_caches = 10'000;

struct Megabytes {
  double process = 0;
  double context = 0;
  double device = 0;
};

double resident_megabytes() {
  double all_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// All that is in use on the GPU: graphs, kernels and the vendors' own memory, but also that of
/// other processes.
double device_megabytes([[maybe_unused]] const ls::Context& context) {
#ifdef LAZYSPARSE_WITH_CUDA
  if (context.device() == ls::Device::cuda) {
    std::size_t free = 0;
    std::size_t total = 0;
    if (cudaMemGetInfo(&free, &total) != cudaSuccess)
      throw std::runtime_error("cudaMemGetInfo failed.");
    return static_cast<double>(total - free) / 1e6;
  }
#endif
  return 0;
}

/// Diagonally dominant. Each row sums to 1, which gives every kind of work a known answer.
ls::Sparse<double> random_matrix(std::mt19937& random) {
  const int size = 20 + static_cast<int>(random() % 100);
  std::vector<int> rows;
  std::vector<int> columns;
  std::vector<double> values;
  for (int row = 0; row < size; ++row) {
    rows.insert(rows.end(), 3, row);
    columns.insert(columns.end(),
                   {row, static_cast<int>(random() % size), static_cast<int>(random() % size)});
    values.insert(values.end(), {3, -1, -1});
  }
  return ls::Sparse<double>::from_coo(size, size, rows, columns, values);
}

ls::VectorExpr<double> ones_by(std::int64_t kind, const ls::Sparse<double>& A) {
  std::vector<double> entries(A.rows(), 1);
  const ls::Vector<double> ones = ls::VectorView<double>(entries);
  switch (kind) {
    case 0: return row_sums(eval(A * A + A)) / 2;
    case 1: return solve(A, ones);
    case 2: return repeat(3, ones, [&](auto x) { return A * x; });
    default: return solve(transpose(A) * A, transpose(A) * ones);
  }
}

void soak(std::int64_t evaluations) {
  const ls::Context context = ls::Context::current();
  fmt::print("{}\n{:>12} {:>12} {:>12} {:>12}\n", context.name(), "evaluations", "process MB",
             "context MB", "GPU MB");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): runs must be comparable
  std::optional<Megabytes> filled;
  for (std::int64_t done = 1; done <= evaluations; ++done) {
    const double error = norm_inf(ones_by(done % kinds_of_work, random_matrix(random)) - 1).value();
    if (!(error < 1e-6)) throw std::runtime_error(fmt::format("Evaluation {} is wrong.", done));
    if (done % std::max<std::int64_t>(evaluations / 10, 1) != 0) continue;
    const Megabytes now{resident_megabytes(),
                        static_cast<double>(context.statistics().bytes_in_use) / 1e6,
                        device_megabytes(context)};
    fmt::print("{:>12} {:>12.1f} {:>12.1f} {:>12.1f}\n", done, now.process, now.context,
               now.device);
    if (done < evaluations_that_fill_caches) continue;
    if (!filled) filled = now;
    // A leak of 64 bytes in each evaluation would exceed this.
    constexpr double leeway = 5;
    if (now.process > filled->process + leeway || now.context > filled->context + leeway ||
        now.device > filled->device + leeway) {
      throw std::runtime_error("Memory has grown.");
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    soak(argc > 1 ? std::stoll(argv[1]) : 100'000);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return EXIT_FAILURE;
  }
}
