// y = A * x and y = transpose(A) * x, many times over with one matrix.
#include <array>
#include <lazysparse/lazysparse.hpp>

#include "benchmarks/eigen_peers.hpp"
#include "benchmarks/generators.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/suites.hpp"

namespace lazysparse::bench {
namespace {

struct ProductWorkload {
  const char* name;
  HostMatrix (*generate)();
  double plain_ms;
  double transposed_ms;
};

constexpr std::array product_workloads{
    ProductWorkload{"7pt_160x160x160",
                    [] {
                      return stencil(Grid{160, 3}, Neighbours::along_axes);
                    },
                    0.114, 0.131},
    ProductWorkload{"27pt_100x100x100",
                    [] {
                      return stencil(Grid{100, 3}, Neighbours::whole_cube);
                    },
                    0.079, 0.091},
    ProductWorkload{"band_16", [] { return band(2'000'000, 2'000'000, 16, 4000); }, 0.128, 0.147},
    ProductWorkload{"power_law", [] { return power_law(2'000'000); }, 0.29, 0.47}};

/// `product` builds the expression afresh, since one that has run keeps its result.
template <class Product>
void measure_products(benchmark::State& state, Product product,
                      const std::vector<double>& expected) {
  const int batch = on_gpu() ? 50 : 2;
  Vector<double> y;
  const auto run = [&] {
    for (int k = 0; k < batch; ++k) y = product();
  };
  measure(state, {.run = run,
                  .check = [&] { require_close("y", y.to_host(), expected, 1e-12); },
                  .operations = batch});
}

void plain(benchmark::State& state, const ProductWorkload& workload) {
  const HostMatrix host = workload.generate();
  const auto host_x = random_vector(host.cols);
  const Sparse<double> A = upload(host);
  const Vector<double> x(host_x);
  const auto product = [&] { return A * x; };
  measure_products(state, product, multiply(host, host_x));
  state.SetLabel(target_label(workload.plain_ms, "ms", "1.2x Eigen"));
}

void transposed(benchmark::State& state, const ProductWorkload& workload) {
  const HostMatrix host = workload.generate();
  const auto host_x = random_vector(host.rows());
  const Sparse<double> A = upload(host);
  const Vector<double> x(host_x);
  const auto product = [&] { return transpose(A) * x; };
  measure_products(state, product, multiply_transposed(host, host_x));
  state.SetLabel(target_label(workload.transposed_ms, "ms"));
}

}  // namespace

void add_matrix_vector_benchmarks() {
  for (const ProductWorkload& workload : product_workloads) {
    const auto add = [&](const char* variant, const auto& body) {
      add_benchmark(std::string("matrix_vector/") + workload.name + '/' + variant,
                    benchmark::kMillisecond, 5, body);
    };
    add("plain", [&](auto& state) { plain(state, workload); });
    add("transposed", [&](auto& state) { transposed(state, workload); });
    if (on_gpu()) continue;
    add("eigen", [&](auto& state) { eigen_matrix_vector(state, workload.generate()); });
  }
}

}  // namespace lazysparse::bench
