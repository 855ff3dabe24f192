#include "compiler/passes/simplify.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "compiler/builder.hpp"
#include "compiler/linear_form.hpp"
#include "compiler/passes/unfold.hpp"
#include "compiler/print/expression_text.hpp"

namespace lazysparse::detail {
namespace {

class Simplifier {
 public:
  explicit Simplifier(const Graph& source) : builder_(source) {}

  Graph run(const Graph& source) {
    return builder_.rebuild(source, [&](NodeId old, const GraphNode& node) {
      reason_ = {};
      const NodeId made = make(with_operator_unfolded(node));
      if (source.is_explained && !reason_.empty()) {
        builder_.decide({"rewrite", expression_text(builder_.graph(), made), std::string(reason_),
                         expression_text(source, old)});
      }
      return made;
    });
  }

 private:
  /// The first rule that fires on a node is the one that explains it.
  void because(std::string_view reason) {
    if (reason_.empty()) reason_ = reason;
  }

  [[nodiscard]] std::function<NodeId(const GraphNode&)> maker() {
    return [this](const GraphNode& node) { return make(node); };
  }

  [[nodiscard]] bool is_thin_before_swollen(NodeId left, NodeId right) const {
    const Shape shape = builder_.shape(left);
    return shape.rank == Rank::dense && is_thin(shape.rows, shape.cols) && is_swollen(right);
  }

  GraphNode with_operator_unfolded(GraphNode node) {
    const bool is_product = node.op == Op::product;
    const bool is_on_right = is_product && is_thin_before_swollen(node.inputs[0], node.inputs[1]);
    const bool needs_no_entries =
        node.op == Op::solve || node.op == Op::diagonal || node.op == Op::col ||
        (is_product && builder_.shape(node.inputs[1]).rank != Rank::sparse);
    if (!is_on_right && !needs_no_entries) return node;
    NodeId& matrix = node.inputs[is_on_right ? 1 : 0];
    const NodeId unfolded = unfold(builder_, matrix, maker());
    if (std::exchange(matrix, unfolded) != unfolded) {
      reason_ = "as sums and products of its parts, the matrix need not be formed";
    }
    return node;
  }

  [[nodiscard]] bool is_swollen(NodeId id) const { return dwarfs_its_parts(builder_.graph(), id); }

  NodeId make(const GraphNode& node) {
    const auto& in = node.inputs;
    if (node.op == Op::transpose) return transpose(in[0]);
    if (node.op == Op::product) return product(in[0], in[1]);
    if (node.op == Op::diagonal) return diagonal(in[0], node.attributes[0], node.shape.rows);
    if (node.is(Function::conj)) return conj(in[0]);
    if ((node.is(Function::cast) || node.is(Function::real)) && node.shape == builder_.shape(in[0]))
      return in[0];
    if (node.op == Op::masked) return masked(in[0], in[1], node.shape);
    if (node.op == Op::col) return column(in[0], in[1], node.shape);
    if (node.op == Op::slice && is_swollen(in[0])) {
      because("the rest of the matrix is then never computed");
      return slice_parts(builder_, node, maker());
    }
    if (node.op == Op::reduce && node.reduction() == Reduction::sum && is_swollen(in[0])) {
      because("the sum of the row sums needs no formed matrix");
      const Shape shape = builder_.shape(in[0]);
      const NodeId sums =
          make(with_operator_unfolded({{Op::product, vector_shape(shape.element, shape.rows)},
                                       {in[0], ones(vector_shape(shape.element, shape.cols))}}));
      return builder_.add(node, {sums});
    }
    if (is_scaled_diagonal(node)) {
      because("a diagonal matrix is scaled as a vector");
      const NodeId entries = builder_.node(in[0]).inputs[0];
      const NodeId scaled =
          map_through(node, builder_.shape(entries), [&](NodeId) { return entries; });
      return builder_.add({Op::diag, node.shape}, {scaled});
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

  [[nodiscard]] bool is_scaled_diagonal(const GraphNode& node) const {
    return node.op == Op::map && builder_.graph()[node.inputs[0]].op == Op::diag &&
           linear_form(node, builder_.shape(node.inputs.back()).rank) == LinearForm::scaled &&
           !is_complex_element(node.shape.element);  // a real factor keeps it Hermitian
  }

  /// Outside a product, a scalar can change without the product being computed again. But divisors,
  /// and scalars on both factors, are how users keep a product in range, so those stay.
  [[nodiscard]] bool has_scalar_to_gather(NodeId factor, NodeId other) const {
    if (form(factor) != LinearForm::scaled || !builder_.is_light(factor)) return false;
    const GraphNode& node = builder_.graph()[factor];
    const Op inner = builder_.graph()[node.inputs[0]].op;
    if (inner == Op::identity || inner == Op::diag || node.is(Function::negate)) return true;
    return node.is(Function::multiply) && form(other) != LinearForm::scaled &&
           is_matrix_rank(builder_.shape(other).rank);
  }

  /// Inward, a transpose can cancel, and ends on a stored matrix, whose transpose is cached.
  NodeId transpose(NodeId id) {
    const GraphNode node = builder_.node(id);
    const Shape shape = node.shape.transposed();
    if (builder_.graph().facts[id].symmetric) {
      because("the matrix is symmetric by its form");
      return id;
    }
    if (node.op == Op::transpose) {
      because("two transposes cancel");
      return node.inputs[0];
    }
    if (node.op == Op::zeros || node.op == Op::fill) {
      return builder_.add({node.op, shape}, node.inputs);
    }
    if (node.op == Op::dense && builder_.is_light(id))
      return builder_.add({Op::dense, shape}, {transpose(node.inputs[0])});
    // Transposing one dense result moves less than transposing each of its operands.
    const bool worth_pushing = node.shape.rank == Rank::sparse || node.is(Function::conj) ||
                               form(id) == LinearForm::scaled ||
                               (form(id) == LinearForm::sum && is_swollen(id));
    constexpr std::string_view inward = "the transpose of a stored matrix can be cached";
    if (builder_.is_light(id) && node.op == Op::product) {
      because(inward);
      const NodeId left = transpose(node.inputs[1]);
      return product(left, transpose(node.inputs[0]));
    }
    if (builder_.is_light(id) && node.op == Op::map && worth_pushing) {
      because(inward);
      return map_through(node, shape, [&](NodeId input) { return transpose(input); });
    }
    return plain_transpose(id);
  }

  NodeId plain_transpose(NodeId id) {
    const GraphNode node = builder_.node(id);
    if (node.op == Op::transpose) return node.inputs[0];
    return builder_.add({Op::transpose, node.shape.transposed()}, {id});
  }

  /// Conjugation commutes with sums, products and quotients.
  NodeId conj(NodeId id) {
    GraphNode node = builder_.node(id);
    if (!is_complex_element(node.shape.element)) return id;
    if (node.op == Op::identity || node.op == Op::zeros) return id;
    if (node.is(Function::conj)) {
      because("two conjugations cancel");
      return node.inputs[0];
    }
    const bool is_matrix = is_matrix_rank(node.shape.rank);
    if (node.op == Op::diag || (is_matrix && builder_.is_light(id) &&
                                (node.op == Op::dense || form(id) != LinearForm::none))) {
      because("with its parts conjugated, the matrix need not be formed");
      for (NodeId& input : node.inputs) input = conj(input);
      return make(node);
    }
    return builder_.add(map_operation(Function::conj, node.shape), {id});
  }

  NodeId product(NodeId left, NodeId right) {
    const GraphNode a = builder_.node(left);
    const GraphNode b = builder_.node(right);
    const Shape shape = product_shape(a.shape, b.shape);
    if (a.op == Op::identity || b.op == Op::identity) {
      because("an identity changes nothing");
      return a.op == Op::identity ? right : left;
    }
    constexpr std::string_view outward = "the scalar can then change without a new matrix";
    if (has_scalar_to_gather(left, right)) {
      because(outward);
      return map_through(a, shape, [&](NodeId inner) { return product(inner, right); });
    }
    if (is_matrix_rank(b.shape.rank) && has_scalar_to_gather(right, left)) {
      because(outward);
      return map_through(b, shape, [&](NodeId inner) { return product(left, inner); });
    }
    if (a.shape.rank == Rank::dense && form(right) != LinearForm::none &&
        builder_.is_light(right) &&
        (b.shape.rank == Rank::sparse || is_thin_before_swollen(left, right))) {
      because("turned round, the expression can be applied part by part");
      const NodeId turned = transpose(right);
      const NodeId result =
          builder_.add({Op::product, shape.transposed()}, {turned, plain_transpose(left)});
      return plain_transpose(result);
    }
    if (a.op == Op::diag && b.op == Op::diag) {
      because("diagonal matrices multiply entry by entry");
      return builder_.add({Op::diag, shape}, {hadamard(a.inputs[0], b.inputs[0])});
    }
    return builder_.add({Op::product, shape}, {left, right});
  }

  NodeId masked(NodeId matrix, NodeId mask, const Shape& shape) {
    const GraphNode node = builder_.node(matrix);
    if (node.op == Op::dense) return masked(node.inputs[0], mask, shape);
    if (!is_sum_or_scaled(matrix)) return builder_.add({Op::masked, shape}, {matrix, mask});
    because("entries outside the mask are then never computed");
    return map_through(node, shape, [&](NodeId part) { return masked(part, mask, shape); });
  }

  NodeId column(NodeId matrix, NodeId index, const Shape& shape) {
    const GraphNode node = builder_.node(matrix);
    if (node.op == Op::dense) return column(node.inputs[0], index, shape);
    if (is_sum_or_scaled(matrix)) {
      because("the other columns are then never computed");
      return map_through(node, shape, [&](NodeId part) { return column(part, index, shape); });
    }
    if (node.op != Op::product || !builder_.is_light(matrix) ||
        builder_.shape(node.inputs[1]).rows == 0) {
      return builder_.add({Op::col, shape}, {matrix, index});
    }
    because("a column of a product needs only that column of the last factor");
    const Shape inner = vector_shape(shape.element, builder_.shape(node.inputs[1]).rows);
    const NodeId entries = product(node.inputs[0], column(node.inputs[1], index, inner));
    // An index out of range must show in every entry, also where a row of the product is empty.
    const NodeId none = builder_.add({Op::zeros, node.shape.with(Rank::sparse)});
    return builder_.add(map_operation(Function::add, shape),
                        {entries, builder_.add({Op::col, shape}, {none, index})});
  }

  [[nodiscard]] bool is_sum_or_scaled(NodeId id) const {
    return builder_.is_light(id) && (form(id) == LinearForm::sum || form(id) == LinearForm::scaled);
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

  [[nodiscard]] std::vector<NodeId> factors_of(NodeId id) const {
    constexpr std::size_t most_factors = 8;
    std::vector<NodeId> factors;
    collect_factors(builder_.graph(), id, factors, [&](NodeId inner, std::size_t /*depth*/) {
      return builder_.is_light(inner) && factors.size() < most_factors;
    });
    return factors;
  }

  NodeId product_of(std::span<const NodeId> factors) {
    NodeId formed = factors.front();
    for (const NodeId factor : factors.subspan(1)) formed = product(formed, factor);
    return formed;
  }

  /// The two halves of a chain of products that take least work to form.
  std::pair<NodeId, NodeId> cheapest_halves(std::span<const NodeId> all) {
    const auto work_of = [&](std::span<const NodeId> half) {
      Summary so_far = builder_.graph().facts[half.front()].summary;
      double work = 0;
      for (const NodeId factor : half.subspan(1)) {
        work += product_work(so_far, builder_.graph().facts[factor].summary);
        so_far = product_summary(so_far, builder_.graph().facts[factor].summary);
      }
      return work;
    };
    const auto work_at = [&](std::size_t k) {
      return work_of(all.first(k)) + work_of(all.subspan(k));
    };
    std::size_t best = 1;
    for (std::size_t k = 2; k < all.size(); ++k) best = work_at(k) < work_at(best) ? k : best;
    const NodeId left = product_of(all.first(best));
    return {left, product_of(all.subspan(best))};
  }

  /// Entry i is row i of the left half times column i of the right one.
  NodeId diagonal_of_product(NodeId id, std::int64_t offset, std::int64_t size) {
    because("the diagonal of a product comes from its factors, without forming it");
    std::vector<NodeId> factors = factors_of(id);
    // Either half would have to form such a factor.
    const auto swollen = std::ranges::find_if(
        factors, [&](NodeId factor) { return is_swollen(factor) && is_sum_or_scaled(factor); });
    if (swollen != factors.end()) {
      const GraphNode sum = builder_.node(*swollen);
      return map_through(sum, vector_shape(sum.shape.element, size), [&](NodeId part) {
        *swollen = builder_.graph()[part].op == Op::dense ? builder_.graph()[part].inputs[0] : part;
        return diagonal(product_of(factors), offset, size);
      });
    }
    const auto [first, second] = cheapest_halves(factors);
    NodeId left = rows_of(first, std::max<std::int64_t>(-offset, 0), size);
    NodeId right = rows_of(transpose(second), std::max<std::int64_t>(offset, 0), size);
    if (builder_.shape(left).rank == Rank::dense) std::swap(left, right);
    if (builder_.shape(left).rank != builder_.shape(right).rank) {
      right = builder_.add({Op::masked, builder_.shape(left)}, {right, left});
    }
    const NodeId terms = hadamard(left, right);
    const Shape shape = builder_.shape(terms);
    return product(terms, ones(vector_shape(shape.element, shape.cols)));
  }

  NodeId diagonal(NodeId id, std::int64_t offset, std::int64_t size) {
    const GraphNode node = builder_.node(id);
    const Shape shape = vector_shape(node.shape.element, size);
    if (offset == 0 && (node.op == Op::diag || node.op == Op::identity)) {
      because("the diagonal is known");
      return node.op == Op::diag ? node.inputs[0] : ones(shape);
    }
    if (node.op == Op::dense) return diagonal(node.inputs[0], offset, size);
    if (node.op == Op::transpose) {
      because("a transpose has the same diagonals");
      return diagonal(node.inputs[0], -offset, size);
    }
    if (size > 0 && builder_.is_light(id)) {
      if (node.op == Op::product) return diagonal_of_product(id, offset, size);
      if (form(id) != LinearForm::none || node.is(Function::conj)) {
        because("the diagonal comes from those of the parts, without forming the matrix");
        return map_through(node, shape, [&](NodeId part) { return diagonal(part, offset, size); });
      }
    }
    return builder_.add({Op::diagonal, shape, {offset}}, {id});
  }

  Builder builder_;
  std::string_view reason_;
};

}  // namespace

Graph simplify(const Graph& graph, const Target& /*target*/) {
  return Simplifier(graph).run(graph);
}

}  // namespace lazysparse::detail
