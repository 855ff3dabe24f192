// C = transpose(A) * A, on a new pattern and with new values on a known one.
#include <array>
#include <lazysparse/lazysparse.hpp>

#include "benchmarks/eigen_peers.hpp"
#include "benchmarks/generators.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/suites.hpp"

namespace lazysparse::bench {
namespace {

struct GramWorkload {
  const char* name;
  HostMatrix (*generate)();
  double first_ms;
  double again_ms;
};

constexpr std::array gram_workloads{
    GramWorkload{"gradient_100x100",
                 [] {
                   return gradient(Grid{100, 2}, 0.1);
                 },
                 0.5, 0.012},
    GramWorkload{"gradient_1000x1000",
                 [] {
                   return gradient(Grid{1000, 2}, 0.1);
                 },
                 1.2, 0.08},
    GramWorkload{"band_8", [] { return band(1'000'000, 250'000, 8, 64); }, 7, 0.45},
    GramWorkload{"27pt_48x48x48",
                 [] {
                   return stencil(Grid{48, 3}, Neighbours::whole_cube);
                 },
                 8.5, 0.42}};

/// A wrong entry anywhere in C shows in its product with a random vector.
void require_gram(const Sparse<double>& C, const HostMatrix& A) {
  const auto probe = random_vector(A.cols);
  require_close("AᵀA", multiply(C.to_csr(), probe), multiply_gram(A, probe), 1e-12);
}

void gram_first(benchmark::State& state, const GramWorkload& workload) {
  const HostMatrix original = workload.generate();
  HostMatrix host;
  Sparse<double> A;
  Sparse<double> C;
  const auto prepare = [&] {
    C = {};
    host = unseen_variant(original);
    A = upload(host);
  };
  measure(state, {.prepare = prepare,
                  .run = [&] { C = transpose(A) * A; },
                  .check = [&] { require_gram(C, host); },
                  .warm_ups = 2});
  state.SetLabel(target_label(workload.first_ms, "ms"));
}

void gram_again(benchmark::State& state, const GramWorkload& workload) {
  HostMatrix host = workload.generate();
  Sparse<double> A = upload(host);
  Sparse<double> C;

  // Products run back to back, since one can be shorter than a wait for the device. Each has
  // values that have never been used, so that no cache can answer.
  std::vector<Vector<double>> batch(on_gpu() ? 20 : 2);
  std::int64_t draws = 0;
  const auto prepare = [&] {
    for (auto& weights : batch) weights = 0.5 + 0.5 * random_uniform<double>(A.nnz(), ++draws);
  };
  const auto run = [&] {
    for (const auto& weights : batch) {
      A.set_values(weights);
      C = transpose(A) * A;
    }
  };
  const auto check = [&] {
    host.values = batch.back().to_host();
    require_gram(C, host);
  };
  measure(state, {.prepare = prepare,
                  .run = run,
                  .check = check,
                  .operations = static_cast<int>(batch.size())});
  state.SetLabel(target_label(workload.again_ms, "ms", "5x Eigen"));
}

}  // namespace

void add_gram_benchmarks() {
  for (const GramWorkload& workload : gram_workloads) {
    const auto add = [&](const char* variant, const auto& body) {
      add_benchmark(std::string("gram/") + workload.name + '/' + variant, benchmark::kMillisecond,
                    on_gpu() ? 5 : 2, body);
    };
    add("first", [&](auto& state) { gram_first(state, workload); });
    add("again", [&](auto& state) { gram_again(state, workload); });
    if (!on_gpu()) add("eigen", [&](auto& state) { eigen_gram(state, workload.generate()); });
  }
}

}  // namespace lazysparse::bench
