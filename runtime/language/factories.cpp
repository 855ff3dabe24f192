// Scalars, vectors and dense matrices from the host, and the values that adopt a context.
#include <fmt/format.h>

#include <lazysparse/errors.hpp>

#include "runtime/backend/quiet_arithmetic.hpp"
#include "runtime/language/checks.hpp"
#include "runtime/language/internal_terms.hpp"
#include "runtime/language/transfer.hpp"

namespace lazysparse::detail {
namespace {

Term placed(Term term, const InputOptions& options) {
  if (options.context) term.node()->engine = engine_for(options);
  return term;
}

Term uploaded(const std::shared_ptr<Engine>& engine, const Shape& shape, const void* items) {
  return make_value(engine, shape,
                    {upload(*engine, shape.element, items, shape.rows * shape.cols)});
}

}  // namespace

Term constant(Element element, std::int64_t value) {
  return make_term({Op::constant, scalar_shape(element), {value}});
}

namespace untyped {

Term make_vector(Element element, RawArray values, const InputOptions& options) {
  return uploaded(engine_for(options), vector_shape(element, values.size), values.data);
}

Term make_values_for(const Term& matrix, RawArray values) {
  return make_vector(matrix.element(), values, {.context = context_of(matrix)});
}

Term make_dense(Element element, std::int64_t rows, std::int64_t cols, RawArray values,
                bool by_rows, const InputOptions& options) {
  const std::string_view operation = by_rows ? "from_rows" : "from_columns";
  const Shape shape = checked_shape(operation, {Rank::dense, element, rows, cols});
  if (values.size != rows * cols) {
    throw InputError(fmt::format("{}: a {}x{} matrix needs {} entries, but {} were given.",
                                 operation, rows, cols, rows * cols, values.size));
  }
  if (!by_rows) return uploaded(engine_for(options), shape, values.data);
  return with_result(transpose(uploaded(engine_for(options), shape.transposed(), values.data)));
}

Term number(Element element, std::complex<double> value) {
  const QuietArithmetic quiet;
  return make_value(nullptr, scalar_shape(element), {.on_host = host_scalar(element, value)});
}

Term integer(std::int64_t value) {
  return make_value(nullptr, scalar_shape(Element::i64),
                    {.on_host = host_scalar(Element::i64, value)});
}

Term filled(Rank rank, std::int64_t rows, std::int64_t cols, const Term& scalar,
            const InputOptions& options) {
  const Shape shape = checked_shape("constant", {rank, scalar.element(), rows, cols});
  return placed(make_term({Op::fill, shape}, {scalar}), options);
}

Term zeros(Rank rank, Element element, std::int64_t rows, std::int64_t cols,
           const InputOptions& options) {
  const Shape shape = checked_shape("zeros", {rank, element, rows, cols});
  if (rank == Rank::sparse) return placed(make_term({Op::zeros, shape}), options);
  return filled(rank, rows, cols, constant(element, 0), options);
}

Term identity(Element element, std::int64_t size, const InputOptions& options) {
  return placed(
      make_term({Op::identity, checked_shape("identity", {Rank::sparse, element, size, size})}),
      options);
}

}  // namespace untyped
}  // namespace lazysparse::detail
