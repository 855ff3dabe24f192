// Operations that take parts of matrices, and put matrices together.
#include <fmt/format.h>

#include <algorithm>
#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/errors.hpp>

#include "runtime/language/checks.hpp"

namespace lazysparse::detail::untyped {
namespace {

/// Any offset beyond the corners means the same, and a large one would overflow.
std::int64_t clamped(std::int64_t offset, const Term& matrix) {
  return std::clamp(offset, -matrix.rows(), matrix.cols());
}

Term stack(std::string_view operation, const Terms& parts, bool sideways) {
  if (parts.empty()) throw ShapeError(fmt::format("{}: there are no parts.", operation));
  Shape shape = shape_of(parts.front());
  if (sideways && shape.rank == Rank::vector) shape.rank = Rank::dense;
  (sideways ? shape.cols : shape.rows) = 0;
  for (const Term& part : parts) {
    if (sideways ? part.rows() != shape.rows : part.cols() != shape.cols) {
      throw ShapeError(fmt::format("{}: parts {} need equally many {}, but are {} and {}.",
                                   operation, sideways ? "side by side" : "above one another",
                                   sideways ? "rows" : "columns", described(parts.front()),
                                   described(part)));
    }
    (sideways ? shape.cols : shape.rows) += sideways ? part.cols() : part.rows();
    shape = checked_shape(operation, shape);
  }
  return make_term({Op::stack, shape, {sideways ? 1 : 0}}, parts);
}

std::int64_t length_of(Range& range, std::int64_t size, std::string_view kind) {
  if (range.step < 1) {
    throw InputError(fmt::format("slice: the step is {}, but must be positive.", range.step));
  }
  if (range.begin < 0 || range.begin > range.end || range.end > size) {
    throw InputError(
        fmt::format("slice: [{}, {}) is no range within the {} {}. Ranges count from 0, and leave "
                    "out their end.",
                    range.begin, range.end, size, kind));
  }
  range.step = std::min(range.step, size + 1);
  return (range.end - range.begin + range.step - 1) / range.step;
}

}  // namespace

Term diag(const Term& vector) {
  return make_term({Op::diag, {Rank::sparse, vector.element(), vector.rows(), vector.rows()}},
                   {vector});
}

Term diagonal(const Term& matrix, std::int64_t offset) {
  offset = clamped(offset, matrix);
  const std::int64_t size = std::min(matrix.rows() + std::min<std::int64_t>(offset, 0),
                                     matrix.cols() - std::max<std::int64_t>(offset, 0));
  return make_term({Op::diagonal, vector_shape(matrix.element(), size), {offset}}, {matrix});
}

Term tril(const Term& matrix, std::int64_t offset) {
  return make_term({Op::band, shape_of(matrix), {-matrix.rows(), clamped(offset, matrix)}},
                   {matrix});
}

Term triu(const Term& matrix, std::int64_t offset) {
  return make_term({Op::band, shape_of(matrix), {clamped(offset, matrix), matrix.cols()}},
                   {matrix});
}

Term kron(const Term& left, const Term& right) {
  const Shape shape{Rank::sparse, left.element(), saturating_product(left.rows(), right.rows()),
                    saturating_product(left.cols(), right.cols())};
  if (std::max(shape.rows, shape.cols) > largest_size) {
    throw InputError(fmt::format("kron: index overflow: {} with {} is beyond the limit of 2^58.",
                                 described(left), described(right)));
  }
  return make_term({Op::kron, shape}, {left, right});
}

Term hstack(const Terms& parts) { return stack("hstack", parts, true); }

Term vstack(const Terms& parts) { return stack("vstack", parts, false); }

Term block(const std::vector<Terms>& rows) {
  Terms strips;
  for (const Terms& row : rows) strips.push_back(stack("block", row, true));
  return stack("block", strips, false);
}

Term slice(const Term& operand, Range rows, Range cols) {
  Shape shape = shape_of(operand);
  shape.rows = length_of(rows, operand.rows(), operand.rank() == Rank::vector ? "entries" : "rows");
  shape.cols = length_of(cols, operand.cols(), "columns");
  return make_term({Op::slice, shape, {rows.begin, rows.step, cols.begin, cols.step}}, {operand});
}

Term sparse(const Term& matrix) {
  return make_term({Op::sparse, shape_of(matrix).with(Rank::sparse)}, {matrix});
}

Term dense(const Term& matrix) {
  return make_term({Op::dense, checked_shape("dense", shape_of(matrix).with(Rank::dense))},
                   {matrix});
}

Term masked(const Term& matrix, const Term& mask) {
  if (matrix.rows() != mask.rows() || matrix.cols() != mask.cols()) {
    throw ShapeError(fmt::format("masked: the mask is {}, but must have the shape of {}.",
                                 described(mask), described(matrix)));
  }
  return make_term({Op::masked, shape_of(matrix).with(Rank::sparse)}, {matrix, mask});
}

Term inverse_blocks(const Term& matrix, std::int64_t block_size) {
  if (block_size < 1) {
    throw InputError(
        fmt::format("inverse_blocks: the block size is {}, but must be positive.", block_size));
  }
  if (matrix.rows() != matrix.cols() || matrix.rows() % block_size != 0) {
    throw ShapeError(fmt::format(
        "inverse_blocks: the matrix must be square, with a multiple of {} rows, but is {}.",
        block_size, described(matrix)));
  }
  return make_term({Op::inverse_blocks, shape_of(matrix), {block_size}}, {matrix});
}

Term random(Function distribution, Element element, std::int64_t size, const Term& seed,
            const Term& counter) {
  const Shape shape = checked_shape(name_of(distribution), vector_shape(element, size));
  return make_term({Op::random, shape, {static_cast<std::int64_t>(distribution)}}, {seed, counter});
}

}  // namespace lazysparse::detail::untyped
