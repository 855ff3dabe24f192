// Each function adds tables with their rows and the library's column.
#pragma once

#include <vector>

#include "benchmarks/matrices/catalogue.hpp"

namespace lazysparse::bench {

void add_bandwidth_table();
void add_headline_tables(const std::vector<Matrix>& files);
void add_product_tables(const std::vector<Matrix>& files);
void add_wide_product_table();
void add_cg_iteration_table();
void add_gram_tables(const std::vector<Matrix>& files);
void add_overhead_tables();
void add_reading_tables();

}  // namespace lazysparse::bench
