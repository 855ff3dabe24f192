// Reductions of blocks of rows. The register of a reduction holds its chunk's Partial.
#pragma once

#include <array>

#include "runtime/cpu/rows/operation.hpp"

namespace lazysparse::detail::cpu {

/// The parts of a math::Accumulator.
using Partial = std::array<double, 3>;

struct Reducer {
  /// Adds the terms of a block to the partial. Null if the reduction does not exist for the type.
  BlockFunction add_block = nullptr;
  void (*write_result)(const Partial& total, void* result) = nullptr;
};

[[nodiscard]] Reducer reducer_for(Reduction reduction, Element term);
/// Adds the products of two registers, as a sum of real terms would.
[[nodiscard]] BlockFunction dot_function(Element real);

[[nodiscard]] Partial empty_partial(Reduction reduction);
void merge_partial(Reduction reduction, Partial& total, const Partial& other);

}  // namespace lazysparse::detail::cpu
