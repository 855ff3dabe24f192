// The same work in Eigen, for comparison on the CPU. Each function times and checks it.
#pragma once

#include <benchmark/benchmark.h>

#include "benchmarks/host_matrix.hpp"

namespace lazysparse::bench {

/// Both form AᵀA and solve with it.
void eigen_cg(benchmark::State& state, const HostMatrix& A);
void eigen_ldlt(benchmark::State& state, const HostMatrix& A);

void eigen_matrix_vector(benchmark::State& state, const HostMatrix& A);
void eigen_gram(benchmark::State& state, const HostMatrix& A);

}  // namespace lazysparse::bench
