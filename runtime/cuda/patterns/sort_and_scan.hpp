// CUB's algorithms, for few types, since they are slow to compile.
#pragma once

#include <cstdint>

#include "runtime/cuda/resources.hpp"

namespace lazysparse::detail::cuda {

using SortKey = std::uint64_t;

/// A stable sort of SortKeys by their lowest `bits`, with an int32 value each. It may replace the
/// buffers.
void sort_pairs(Resources on, Buffer& keys, Buffer& values, std::int64_t count, int bits);
/// The same for keys of 32 bits, which take less time and memory.
void sort_narrow_pairs(Resources on, Buffer& keys, Buffer& values, std::int64_t count, int bits);

/// Replaces each item by the sum of those before it.
void sum_prefixes(Resources on, std::int64_t* items, std::int64_t count);
void sum_prefixes(Resources on, int* items, std::int64_t count);

}  // namespace lazysparse::detail::cuda
