// Each function registers one table of benchmarks for the current device.
#pragma once

namespace lazysparse::bench {

void add_headline_benchmarks();
void add_matrix_vector_benchmarks();
void add_cg_iteration_benchmarks();
void add_gram_benchmarks();

}  // namespace lazysparse::bench
