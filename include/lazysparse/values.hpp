// Values: expressions that have run. Copies are cheap, and changing one never changes another.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <lazysparse/detail/structure_terms.hpp>
#include <lazysparse/expressions.hpp>
#include <string_view>
#include <tuple>

namespace lazysparse {

namespace detail::bases {

/// An expression type that runs whatever is assigned to it.
template <class Expr>
class Evaluated : public Expr {
 public:
  Evaluated() = default;
  explicit Evaluated(untyped::Term term) : Expr(std::move(term)) {}
  Evaluated(const Expr& expression) : Expr(untyped::assign(term_of(expression))) {}

  /// The same value, under a name that plans show.
  [[nodiscard]] auto named(std::string_view name) const {
    return ValueLike<Expr>(untyped::named(term_of(*this), name));
  }
};

}  // namespace detail::bases

template <class T>
class Scalar : public detail::bases::Evaluated<ScalarExpr<T>> {
 public:
  using detail::bases::Evaluated<ScalarExpr<T>>::Evaluated;
  Scalar() = default;
  template <detail::Number N>
  requires(detail::converts_to<N, T>()) Scalar(const N& number)
      : Scalar(detail::as_term<T>(number)) {}
  Scalar(const T& number, const InputOptions& options) : Scalar(number) {
    if (options.context) *this = this->to(*options.context);
  }
  LAZYSPARSE_COPIES_TO_VARIABLES(Scalar)
};

template <class T>
class Vector : public detail::bases::Evaluated<VectorExpr<T>> {
 public:
  using detail::bases::Evaluated<VectorExpr<T>>::Evaluated;
  Vector() = default;
  Vector(std::initializer_list<T> entries, const InputOptions& options = {})
      : Vector(upload(entries, options)) {}
  template <detail::RangeOf<T> Range>
  explicit Vector(const Range& entries, const InputOptions& options = {})
      : Vector(upload(entries, options)) {}
  LAZYSPARSE_COPIES_TO_VARIABLES(Vector)

  static Vector constant(std::int64_t size, const T& value, const InputOptions& options = {}) {
    return Vector(
        detail::untyped::filled(detail::Rank::vector, size, 1, detail::as_term<T>(value), options));
  }
  static Vector zeros(std::int64_t size, const InputOptions& options = {}) {
    return constant(size, T{}, options);
  }

 private:
  static detail::untyped::Term upload(detail::ArrayArgument<T> entries,
                                      const InputOptions& options) {
    return detail::untyped::make_vector(detail::element_of<T>(), entries, options);
  }
};

template <class T>
class Dense : public detail::bases::Evaluated<DenseExpr<T>> {
 public:
  using detail::bases::Evaluated<DenseExpr<T>>::Evaluated;
  Dense() = default;
  LAZYSPARSE_COPIES_TO_VARIABLES(Dense)

  static Dense from_columns(std::int64_t rows, std::int64_t cols, detail::ArrayArgument<T> entries,
                            const InputOptions& options = {}) {
    return Dense(
        detail::untyped::make_dense(detail::element_of<T>(), rows, cols, entries, false, options));
  }
  static Dense from_rows(std::int64_t rows, std::int64_t cols, detail::ArrayArgument<T> entries,
                         const InputOptions& options = {}) {
    return Dense(
        detail::untyped::make_dense(detail::element_of<T>(), rows, cols, entries, true, options));
  }
  static Dense zeros(std::int64_t rows, std::int64_t cols, const InputOptions& options = {}) {
    return Dense(
        detail::untyped::zeros(detail::Rank::dense, detail::element_of<T>(), rows, cols, options));
  }
};

/// Unsorted indices are sorted, duplicates are summed, explicit zeros are kept.
template <class T>
class Sparse : public detail::bases::Evaluated<SparseExpr<T>> {
  using Index = const detail::IndexArgument&;
  using Format = detail::untyped::SparseFormat;

 public:
  using detail::bases::Evaluated<SparseExpr<T>>::Evaluated;
  Sparse() = default;
  LAZYSPARSE_COPIES_TO_VARIABLES(Sparse)

  static Sparse from_csr(std::int64_t rows, std::int64_t cols, Index offsets, Index columns,
                         detail::ArrayArgument<T> values, const InputOptions& options = {}) {
    return Sparse(detail::untyped::make_sparse(Format::csr, detail::element_of<T>(), rows, cols,
                                               offsets, columns, values, options));
  }
  static Sparse from_csc(std::int64_t rows, std::int64_t cols, Index offsets, Index row_indices,
                         detail::ArrayArgument<T> values, const InputOptions& options = {}) {
    return Sparse(detail::untyped::make_sparse(Format::csc, detail::element_of<T>(), rows, cols,
                                               offsets, row_indices, values, options));
  }
  static Sparse from_coo(std::int64_t rows, std::int64_t cols, Index row_indices, Index columns,
                         detail::ArrayArgument<T> values, const InputOptions& options = {}) {
    return Sparse(detail::untyped::make_sparse(Format::coo, detail::element_of<T>(), rows, cols,
                                               row_indices, columns, values, options));
  }
  static Sparse zeros(std::int64_t rows, std::int64_t cols, const InputOptions& options = {}) {
    return Sparse(
        detail::untyped::zeros(detail::Rank::sparse, detail::element_of<T>(), rows, cols, options));
  }

  /// New values, in the order and number given at construction, duplicates included.
  void set_values(const VectorExpr<T>& values) & {
    *this = SparseExpr<T>(detail::untyped::assemble(term_of(*this), term_of(values)));
  }
  void set_values(detail::ArrayArgument<T> values) & {
    set_values(VectorExpr<T>(detail::untyped::make_values_for(term_of(*this), values)));
  }
  void set_values(std::initializer_list<T> values) & {
    set_values(detail::ArrayArgument<T>(values));
  }
};

/// An immutable array of indices, kept on the device.
class Indices {
 public:
  Indices(std::initializer_list<std::int64_t> indices, const InputOptions& options = {})
      : term_(detail::untyped::make_indices(indices, options)) {}
  template <detail::IndexRange Range>
  explicit Indices(const Range& indices, const InputOptions& options = {})
      : term_(detail::untyped::make_indices(indices, options)) {}
  explicit Indices(detail::untyped::Term term) : term_(std::move(term)) {}
  LAZYSPARSE_COPIES_TO_VARIABLES(Indices)

  [[nodiscard]] std::int64_t size() const { return term_.rows(); }
  [[nodiscard]] Context context() const { return detail::untyped::context_of(term_); }
  /// A copy in that context.
  [[nodiscard]] Indices to(const Context& context) const {
    return Indices(detail::untyped::copy_to(term_, context));
  }

  friend const detail::untyped::Term& term_of(const Indices& indices) { return indices.term_; }

 private:
  detail::untyped::Term term_;
};

/// Runs an expression, and gives its value.
template <detail::Expression E>
detail::ValueLike<E> eval(const E& expression) {
  return detail::ValueLike<E>(detail::untyped::assign(term_of(expression)));
}

/// Runs several expressions as one plan, and gives a tuple of their values.
template <detail::Expression First, detail::Expression Second, detail::Expression... Rest>
auto eval(const First& first, const Second& second, const Rest&... rest) {
  const auto results = detail::untyped::assign({term_of(first), term_of(second), term_of(rest)...});
  auto next = results.begin();
  return std::tuple{detail::ValueLike<First>(*next++), detail::ValueLike<Second>(*next++),
                    detail::ValueLike<Rest>(*next++)...};
}

}  // namespace lazysparse
