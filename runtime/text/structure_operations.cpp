// <lazysparse/structure.hpp> as text, and the methods that give sizes.
#include <algorithm>
#include <array>

#include "runtime/text/operations.hpp"

namespace lazysparse::detail::text {
namespace {

using Accessor = Term (Call::*)(std::size_t) const;

template <Term (*F)(const Term&), Accessor Get>
Value of_one(const Call& call) {
  return F((call.*Get)(0));
}

/// Of two arrays with the same element type.
template <Term (*F)(const Term&, const Term&), Accessor First, Accessor Second>
Value of_two(const Call& call) {
  const Term first = (call.*First)(0);
  return F(first, call.matching(first, (call.*Second)(1)));
}

template <Term (*F)(const Term&, std::int64_t)>
Value with_offset(const Call& call) {
  const Term matrix = call.matrix(0);
  return F(matrix, call.size() > 1 ? call.whole(1) : 0);
}

template <Term (*F)(const untyped::Terms&)>
Value stacked(const Call& call) {
  untyped::Terms parts;
  for (std::size_t k = 0; k < call.size(); ++k) parts.push_back(call.array(k));
  // The first part that is no sparse column tells whether those stand for vectors.
  const auto decisive = std::ranges::find_if_not(parts, is_sparse_column);
  if (decisive != parts.end() && decisive->rank() == Rank::vector)
    std::ranges::transform(parts, parts.begin(), column_as_vector);
  for (std::size_t k = 1; k < parts.size(); ++k) {
    if (parts[k].rank() != parts[0].rank()) {
      call.reject(k, "the same kind as its first part",
                  "Parts are all sparse, all dense or all vectors.");
    }
    parts[k] = call.matching(parts[0], parts[k]);
  }
  return F(parts);
}

Value build_block(const Call& call) {
  constexpr std::string_view wanted = "rows in braces, as in {{A, B}, {C, D}},";
  const Call grid = call.items_of(0, wanted);
  if (grid.size() == 0) call.reject(0, wanted);
  std::vector<untyped::Terms> rows(grid.size());
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const Call row = grid.items_of(i, wanted);
    if (row.size() == 0) grid.reject(i, "at least one block");
    for (std::size_t j = 0; j < row.size(); ++j) {
      const Term part = row.sparse(j);
      rows[i].push_back(rows[0].empty() ? row.require(Need::field, part)
                                        : row.matching(rows[0][0], part));
    }
  }
  return untyped::block(rows);
}

Value build_slice(const Call& call) {
  if (call.size() == 3) return untyped::slice(call.matrix(0), call.range(1), call.range(2));
  const Term operand = call.array(0);
  if (operand.rank() != Rank::vector && !is_sparse_column(operand)) {
    call.fail("slice of a matrix takes two ranges, as in slice(A, {0, 5}, {0, A.cols()}).");
  }
  return untyped::slice(call.vector(0), call.range(1), {0, 1});
}

Value build_permute(const Call& call) {
  if (call.size() == 3) return untyped::permute(call.matrix(0), call.indices(1), call.indices(2));
  const Term operand = call.array(0);
  if (operand.rank() != Rank::vector && !is_sparse_column(operand)) {
    call.fail("permute of a matrix takes two orders, as in permute(A, p, p).");
  }
  return untyped::permute(call.vector(0), call.indices(1));
}

Value build_gather(const Call& call) { return untyped::gather(call.vector(0), call.indices(1)); }

Value build_scatter_add(const Call& call) {
  const Term target = call.require(Need::numbers, call.vector(0));
  return untyped::scatter_add(target, call.indices(1), call.matching(target, call.vector(2)));
}

Value build_col(const Call& call) { return untyped::col(call.matrix(0), call.integer(1)); }

Value build_with_col(const Call& call) {
  const Term matrix = call.dense(0);
  return untyped::with_col(matrix, call.integer(1), call.matching(matrix, call.vector(2)));
}

Value build_masked(const Call& call) { return untyped::masked(call.matrix(0), call.sparse(1)); }

Value build_inverse_blocks(const Call& call) {
  return untyped::inverse_blocks(call.require(Need::field, call.sparse(0)), call.whole(1));
}

/// What a file holds is not visible in the formula, so a conversion that has nothing to do is fine.
template <Term (*F)(const Term&), Rank Result>
Value converted(const Call& call) {
  const Term matrix = call.matrix(0);
  return matrix.rank() == Result ? in_csr_order(matrix) : F(matrix);
}

Value count_rows(const Call& call) { return whole_literal(call.array(0).rows()); }
Value count_cols(const Call& call) { return whole_literal(call.array(0).cols()); }
Value count_size(const Call& call) { return whole_literal(call.vector(0).rows()); }
Value count_nnz(const Call& call) { return whole_literal(untyped::stored_entries(call.sparse(0))); }

constexpr std::array structure_table{
    Operation{"diag", "diag(x)", 1, 1, of_one<untyped::diag, &Call::vector>},
    Operation{"diagonal", "diagonal(A) or diagonal(A, offset)", 1, 2,
              with_offset<untyped::diagonal>},
    Operation{"tril", "tril(A) or tril(A, offset)", 1, 2, with_offset<untyped::tril>},
    Operation{"triu", "triu(A) or triu(A, offset)", 1, 2, with_offset<untyped::triu>},
    Operation{"kron", "kron(A, B)", 2, 2, of_two<untyped::kron, &Call::sparse, &Call::sparse>},
    Operation{"hstack", "hstack(a, b, ...)", 1, any_number, stacked<untyped::hstack>},
    Operation{"vstack", "vstack(a, b, ...)", 1, any_number, stacked<untyped::vstack>},
    Operation{"block", "block({{A, B}, {C, D}})", 1, 1, build_block},
    Operation{"slice", "slice(x, {0, 5}) or slice(A, {0, 5}, {2, 8})", 2, 3, build_slice},
    Operation{"gather", "gather(x, indices)", 2, 2, build_gather},
    Operation{"scatter_add", "scatter_add(x, indices, values)", 3, 3, build_scatter_add},
    Operation{"permute", "permute(x, order) or permute(A, row_order, col_order)", 2, 3,
              build_permute},
    Operation{"col", "col(A, j)", 2, 2, build_col},
    Operation{"with_col", "with_col(D, j, x)", 3, 3, build_with_col},
    Operation{"sparse", "sparse(D)", 1, 1, converted<untyped::sparse, Rank::sparse>},
    Operation{"dense", "dense(A)", 1, 1, converted<untyped::dense, Rank::dense>},
    Operation{"values", "values(A)", 1, 1, of_one<untyped::values, &Call::sparse>},
    Operation{"with_values", "with_values(A, x)", 2, 2,
              of_two<untyped::with_values, &Call::sparse, &Call::vector>},
    Operation{"assemble", "assemble(A, x)", 2, 2,
              of_two<untyped::assemble, &Call::sparse, &Call::vector>},
    Operation{"masked", "masked(X * Y, A)", 2, 2, build_masked},
    Operation{"inverse_blocks", "inverse_blocks(A, block_size)", 2, 2, build_inverse_blocks},
    Operation{".rows", "A.rows()", 1, 1, count_rows},
    Operation{".cols", "A.cols()", 1, 1, count_cols},
    Operation{".size", "x.size()", 1, 1, count_size},
    Operation{".nnz", "A.nnz()", 1, 1, count_nnz},
};

}  // namespace

std::span<const Operation> structure_operations() { return structure_table; }

}  // namespace lazysparse::detail::text
