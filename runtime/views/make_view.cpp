// Checks the caller's arrays, and gives the expression that reads them.
#include <fmt/format.h>

#include <lazysparse/errors.hpp>

#include "runtime/language/checks.hpp"
#include "runtime/language/transfer.hpp"
#include "runtime/views/view.hpp"
#include "runtime/views/watched_memory.hpp"

namespace lazysparse::detail {
namespace {

using Layout = View::Layout;
using Refresh = Window::Refresh;

std::shared_ptr<Window> open_window(std::string_view operation, const Shape& shape,
                                    untyped::Borrowed values, Window::Lines lines,
                                    const ViewOptions& options) {
  if (options.leading_dimension && shape.rank != Rank::dense) {
    throw InputError(fmt::format("{}: only a dense view has a leading dimension.", operation));
  }
  const std::shared_ptr<Engine> engine = engine_for({options.base, options.context});
  check_address(operation, "values", *engine, options.memory, values);
  return std::make_shared<Window>(
      engine, shape.element, values, lines, options.memory,
      shape.rank == Rank::sparse ? Refresh::when_changed : Refresh::on_each_run);
}

/// The same indices where the host can check them. `copy` may hold them.
IndexArgument on_host(std::string_view operation, std::string_view array, Engine& engine,
                      Memory memory, const IndexArgument& indices,
                      std::vector<std::int64_t>& copy) {
  check_address(operation, array, engine, memory, indices.items());
  if (memory == Memory::host) return indices;
  copy.resize(indices.size());
  download(engine, copy.data(), indices.items().data, indices.size() * indices.item_bytes());
  return indices.at(copy.data());
}

Term leaf(const View& view, const Shape& shape, std::string name) {
  auto node = std::make_shared<Node>(Operation{Op::input, shape});
  node->engine = view.window->engine();
  node->name = std::move(name);
  node->window = view.window;
  node->from_views = FromViews::values;
  if (shape.rank == Rank::sparse) {
    node->window_pattern = view.pattern.sorted;
    node->counted_entries = view.pattern.sorted->entries;
  }
  return Term(std::move(node));
}

}  // namespace

namespace untyped {

std::shared_ptr<View> view_vector(std::string_view operation, Element element, Borrowed values,
                                  const ViewOptions& options) {
  const Shape shape = checked_shape(operation, vector_shape(element, values.size));
  return std::make_shared<View>(
      View{shape, Layout::direct,
           open_window(operation, shape, values, {.length = values.size}, options)});
}

std::shared_ptr<View> view_dense(std::string_view operation, Element element, std::int64_t rows,
                                 std::int64_t cols, Borrowed values, bool by_rows,
                                 const ViewOptions& options) {
  const Shape shape = checked_shape(operation, {Rank::dense, element, rows, cols});
  Window::Lines lines{by_rows ? rows : cols, by_rows ? cols : rows};
  lines.stride = options.leading_dimension.value_or(lines.length);
  if (lines.stride < lines.length) {
    throw InputError(fmt::format("{}: the leading dimension is {}, but a {} has {} entries.",
                                 operation, lines.stride, by_rows ? "row" : "column",
                                 lines.length));
  }
  const std::int64_t before_last = std::min(
      saturating_product(std::max<std::int64_t>(lines.count - 1, 0), lines.stride), largest_size);
  const std::int64_t needed = rows * cols == 0 ? 0 : before_last + lines.length;
  // A longer array without a leading dimension most likely has one that the caller forgot.
  if (values.size < needed || (values.size > needed && !options.leading_dimension)) {
    throw InputError(fmt::format(
        "{}: a {}x{} matrix with leading dimension {} needs {} entries, but the array has {}.",
        operation, rows, cols, lines.stride, needed, values.size));
  }
  return std::make_shared<View>(View{shape, by_rows ? Layout::transposed : Layout::direct,
                                     open_window(operation, shape, values, lines, options)});
}

std::shared_ptr<View> view_sparse(std::string_view operation, SparseFormat format, Element element,
                                  std::int64_t rows, std::int64_t cols, const IndexArgument& first,
                                  const IndexArgument& second, Borrowed values,
                                  const ViewOptions& options) {
  const bool by_columns = format == SparseFormat::csc;
  View view{checked_shape(operation, {Rank::sparse, element, rows, cols}), Layout::direct, {}};
  view.window = open_window(operation, view.shape, values, {.length = values.size}, options);

  const std::shared_ptr<Engine>& engine = view.window->engine();
  std::vector<std::int64_t> offsets;
  std::vector<std::int64_t> indices;
  view.pattern =
      read_given_pattern({operation, format, view.shape,
                          on_host(operation, "offsets", *engine, options.memory, first, offsets),
                          on_host(operation, "indices", *engine, options.memory, second, indices),
                          values.size, options.base, /*may_transpose=*/true},
                         engine);
  if (by_columns) view.layout = Layout::transposed;
  if (!view.pattern.sorted) view.layout = Layout::unsorted;
  return std::make_shared<View>(std::move(view));
}

Term reading(const View& view, std::string_view name) {
  const auto part_name = [&](std::string_view ending) {
    return name.empty() ? std::string() : fmt::format("{}{}", name, ending);
  };
  const Terms& triplets = view.pattern.triplets;
  if (view.layout == Layout::direct) return leaf(view, view.shape, part_name(""));
  if (view.layout == Layout::unsorted) {
    const Shape values = vector_shape(view.shape.element, triplets.front().rows());
    return make_term({Op::triplets, view.shape}, {named(triplets[0], part_name("_rows")),
                                                  named(triplets[1], part_name("_columns")),
                                                  leaf(view, values, part_name("_values"))});
  }
  Term matrix = transpose(leaf(view, view.shape.transposed(), part_name("_transposed")));
  for (const Term& indices : triplets) matrix.node()->origin.push_back(indices.node());
  return matrix;
}

void mark_changed(View& view) { report_written(view.window->reach()); }

}  // namespace untyped
}  // namespace lazysparse::detail
