#include "compiler/passes/simplify.hpp"

#include <algorithm>
#include <utility>

#include "compiler/builder.hpp"
#include "compiler/linear_form.hpp"

namespace lazysparse::detail {
namespace {

class Simplifier {
 public:
  explicit Simplifier(const Graph& source) : builder_(source) {}

  Graph run(const Graph& source) {
    return builder_.rebuild(source, [&](NodeId, const GraphNode& node) { return make(node); });
  }

 private:
  NodeId make(const GraphNode& node) {
    const auto& in = node.inputs;
    if (node.op == Op::transpose) return transpose(in[0]);
    if (node.op == Op::product) return product(in[0], in[1]);
    if (node.op == Op::diagonal) return diagonal(in[0], node.attributes[0], node.shape.rows);
    if (node.is(Function::conj)) return conj(in[0]);
    if (node.op == Op::masked) return masked(in[0], in[1], node.shape);
    if (node.is(Function::multiply) && is_matrix_rank(node.shape.rank) &&
        builder_.shape(in[1]).rank == Rank::scalar) {
      return scale(in[0], in[1]);
    }
    return builder_.add(node, in);
  }

  [[nodiscard]] LinearForm form(NodeId id) const { return linear_form(builder_.graph(), id); }

  /// The element-wise `node` again, with `rule` applied to its operands that are not scalars.
  template <class Rule>
  NodeId map_through(GraphNode node, const Shape& shape, Rule rule) {
    for (NodeId& input : node.inputs) {
      if (builder_.shape(input).rank != Rank::scalar) input = rule(input);
    }
    node.shape = shape;
    return make(node);
  }

  NodeId hadamard(NodeId a, NodeId b) {
    return builder_.add(map_operation(Function::multiply, builder_.shape(a)), {a, b});
  }

  NodeId scale(NodeId matrix, NodeId scalar) {
    const GraphNode inner = builder_.node(matrix);
    if (inner.is(Function::multiply) && form(matrix) == LinearForm::scaled) {
      return hadamard(inner.inputs[0], hadamard(inner.inputs[1], scalar));  // one pass, not two
    }
    return hadamard(matrix, scalar);
  }

  /// Inward, a transpose can cancel, and ends on a stored matrix, whose transpose is cached.
  NodeId transpose(NodeId id) {
    const GraphNode node = builder_.node(id);
    const Shape shape = node.shape.transposed();
    if (builder_.graph().facts[id].symmetric) return id;
    if (node.op == Op::transpose) return node.inputs[0];
    if (node.op == Op::zeros || node.op == Op::fill) {
      return builder_.add({node.op, shape}, node.inputs);
    }
    // Transposing one dense result moves less than transposing each of its operands.
    const bool worth_pushing = node.shape.rank == Rank::sparse || node.is(Function::conj) ||
                               form(id) == LinearForm::scaled;
    if (builder_.is_light(id) && node.op == Op::product) {
      const NodeId left = transpose(node.inputs[1]);
      return product(left, transpose(node.inputs[0]));
    }
    if (builder_.is_light(id) && node.op == Op::map && worth_pushing) {
      return map_through(node, shape, [&](NodeId input) { return transpose(input); });
    }
    return builder_.add({Op::transpose, shape}, {id});
  }

  /// Conjugation commutes with sums, products and quotients.
  NodeId conj(NodeId id) {
    GraphNode node = builder_.node(id);
    if (!is_complex_element(node.shape.element)) return id;
    if (node.op == Op::identity || node.op == Op::zeros) return id;
    if (node.is(Function::conj)) return node.inputs[0];
    const bool is_matrix = is_matrix_rank(node.shape.rank);
    if (node.op == Op::diag ||
        (is_matrix && builder_.is_light(id) && form(id) != LinearForm::none)) {
      for (NodeId& input : node.inputs) input = conj(input);
      return make(node);
    }
    return builder_.add(map_operation(Function::conj, node.shape), {id});
  }

  NodeId product(NodeId left, NodeId right) {
    const GraphNode a = builder_.node(left);
    const GraphNode b = builder_.node(right);
    const Shape shape = product_shape(a.shape, b.shape);
    if (a.op == Op::identity) return right;
    if (b.op == Op::identity) return left;
    // Outside the product, a scalar can change without the product being computed again.
    if (form(left) == LinearForm::scaled && builder_.is_light(left)) {
      return map_through(a, shape, [&](NodeId inner) { return product(inner, right); });
    }
    if (is_matrix_rank(b.shape.rank) && form(right) == LinearForm::scaled &&
        builder_.is_light(right)) {
      return map_through(b, shape, [&](NodeId inner) { return product(left, inner); });
    }
    if (a.op == Op::diag && b.op == Op::diag) {
      return builder_.add({Op::diag, shape}, {hadamard(a.inputs[0], b.inputs[0])});
    }
    return builder_.add({Op::product, shape}, {left, right});
  }

  /// The mask must reach a product, so that its other entries are not computed.
  NodeId masked(NodeId matrix, NodeId mask, const Shape& shape) {
    if (form(matrix) != LinearForm::scaled || !builder_.is_light(matrix)) {
      return builder_.add({Op::masked, shape}, {matrix, mask});
    }
    return map_through(builder_.node(matrix), shape,
                       [&](NodeId inner) { return masked(inner, mask, shape); });
  }

  NodeId ones(const Shape& shape) {
    const NodeId one = builder_.add({Op::constant, scalar_shape(shape.element), {1}});
    return builder_.add({Op::fill, shape}, {one});
  }

  NodeId rows_of(NodeId matrix, std::int64_t first, std::int64_t count) {
    Shape shape = builder_.shape(matrix);
    if (count == shape.rows) return matrix;
    shape.rows = count;
    return builder_.add({Op::slice, shape, {first, 1, 0, 1}}, {matrix});
  }

  /// Entry i is row i of the left factor times column i of the right one.
  NodeId diagonal_of_product(const GraphNode& node, std::int64_t offset, std::int64_t size) {
    NodeId left = rows_of(node.inputs[0], std::max<std::int64_t>(-offset, 0), size);
    NodeId right = rows_of(transpose(node.inputs[1]), std::max<std::int64_t>(offset, 0), size);
    if (builder_.shape(left).rank == Rank::dense) std::swap(left, right);
    if (builder_.shape(left).rank != builder_.shape(right).rank) {
      right = builder_.add({Op::masked, builder_.shape(left)}, {right, left});
    }
    const NodeId terms = hadamard(left, right);
    const Shape shape = builder_.shape(terms);
    builder_.decide("the diagonal of a product comes from its factors, without forming it");
    return product(terms, ones(vector_shape(shape.element, shape.cols)));
  }

  NodeId diagonal(NodeId id, std::int64_t offset, std::int64_t size) {
    const GraphNode node = builder_.node(id);
    const Shape shape = vector_shape(node.shape.element, size);
    if (offset == 0 && node.op == Op::diag) return node.inputs[0];
    if (offset == 0 && node.op == Op::identity) return ones(shape);
    if (node.op == Op::transpose) return diagonal(node.inputs[0], -offset, size);
    if (size > 0 && builder_.is_light(id)) {
      if (node.op == Op::product) return diagonal_of_product(node, offset, size);
      if (form(id) != LinearForm::none || node.is(Function::conj)) {
        return map_through(node, shape, [&](NodeId part) { return diagonal(part, offset, size); });
      }
    }
    return builder_.add({Op::diagonal, shape, {offset}}, {id});
  }

  Builder builder_;
};

}  // namespace

Graph simplify(const Graph& graph, const Target& /*target*/) {
  return Simplifier(graph).run(graph);
}

}  // namespace lazysparse::detail
