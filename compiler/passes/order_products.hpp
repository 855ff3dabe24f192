#pragma once

#include "compiler/graph.hpp"
#include "compiler/target.hpp"

namespace lazysparse::detail {

/// Chooses, for a matrix expression times a vector, whether to form the matrix or to apply its
/// parts in turn; and orders chains of matrix products by estimated work. Needs simplify.
[[nodiscard]] Graph order_products(const Graph& graph, const Target& target);

}  // namespace lazysparse::detail
