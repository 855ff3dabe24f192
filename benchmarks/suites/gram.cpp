#include "benchmarks/suites/gram.hpp"

#include <lazysparse/lazysparse.hpp>

#include "benchmarks/device.hpp"
#include "benchmarks/harness.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"
#include "benchmarks/suites/upload.hpp"

namespace lazysparse::bench {
namespace {

void gram_first(benchmark::State& state, const HostMatrix& original) {
  HostMatrix host;
  Sparse<double> A;
  Sparse<double> C;
  const auto prepare = [&] {
    C = {};
    make_unseen_variant(original, host);
    A = upload(host);
  };
  library_measure(state)({.prepare = prepare,
                          .run = [&] { C = transpose(A) * A; },
                          .check = [&] { require_gram(C.to_csr(), host); },
                          .warm_ups = 2});
  state.counters["bytes"] = csr_bytes(A.rows(), A.nnz()) + csr_bytes(C.rows(), C.nnz());
}

/// With no more scratch than A and the product take.
void gram_limited(benchmark::State& state, const HostMatrix& original) {
  const double operands = [&] {
    const ContextScope scope(new_context());
    const Sparse<double> A = upload(original);
    return csr_bytes(A.rows(), A.nnz()) + csr_bytes(A.cols(), (transpose(A) * A).nnz());
  }();
  const ContextScope scope(new_context(static_cast<std::int64_t>(2 * operands)));
  gram_first(state, original);
}

void gram_again(benchmark::State& state, const HostMatrix& original) {
  HostMatrix host = original;
  Sparse<double> A = upload(host);
  Sparse<double> C;

  // Each product has values that have never been used, so that no cache can answer.
  std::vector<Vector<double>> batch(on_gpu() ? gpu_gram_batch : 2);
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
    require_gram(C.to_csr(), host);
  };
  library_measure(state)({.prepare = prepare,
                          .run = run,
                          .check = check,
                          .operations = static_cast<int>(batch.size())});
  state.counters["bytes"] = static_cast<double>((A.nnz() + C.nnz()) * sizeof(double));
  // The weights that wait their turn are the benchmark's memory, not the product's.
  state.counters["peak_bytes"].value -=
      static_cast<double>((batch.size() - 1) * A.nnz() * sizeof(double));
}

}  // namespace

void add_gram_tables(const std::vector<Matrix>& files) {
  for (const char* table : {"gram_first", "gram_again"}) {
    add_rows(table, {gradient_matrix({100, 2}, false),
                     gradient_matrix({1000, 2}, false),
                     {"band_8", [] { return band(1'000'000, 250'000, 8, 64); }},
                     stencil_matrix({48, 3}, Neighbours::whole_cube),
                     mesh_matrix(),
                     shuffled_mesh_matrix(),
                     block_mesh_matrix(),
                     gradient_matrix({3162, 2}, false, Origin::tenfold)});
    add_rows(table, files);
  }
  add_library("gram_first", gram_first);
  const auto if_standard = [](const Matrix& matrix) {
    return matrix.origin == Origin::standard ? Pace::quick : Pace::absent;
  };
  add_library("gram_first", gram_limited, if_standard, "lazysparse_limited");
  add_library("gram_again", gram_again);
}

}  // namespace lazysparse::bench
