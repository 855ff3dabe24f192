// Linear maps that are given by a function rather than by entries.
#pragma once

#include <concepts>
#include <functional>
#include <lazysparse/solve.hpp>

namespace lazysparse {

/// Writes every entry of y, as a linear function of x. Both are in the memory of the context. On a
/// GPU it queues its work on the stream; on the CPU that is null.
template <class T>
using KernelFunction = std::function<void(const T* x, T* y, Stream stream)>;

struct KernelOptions {
  /// Whose memory the kernel works on. Without one: Context::current().
  std::optional<Context> context = {};
  /// It only queues work on the stream, with no wait and no allocation, so a CUDA graph can hold
  /// it. Otherwise the host drives each loop that applies it.
  bool capturable = false;
};

namespace detail {

namespace untyped {
/// `apply_adjoint` may be empty.
LAZYSPARSE_API Term kernel_operator(Element element, std::int64_t rows, std::int64_t cols,
                                    KernelFunction<void> apply, KernelFunction<void> apply_adjoint,
                                    const KernelOptions& options);
using VectorFunction = std::function<Term(const Term&)>;
/// Traces the functions. `apply_adjoint` may be empty.
LAZYSPARSE_API Term linear_operator(Element element, std::int64_t rows, std::int64_t cols,
                                    const VectorFunction& apply,
                                    const VectorFunction& apply_adjoint);
}  // namespace untyped

template <class T, class Function>
untyped::VectorFunction vector_function(Function& function) {
  static_assert(is_field<T>, "lazysparse: an operator has real or complex elements");
  return [&function](const untyped::Term& term) {
    Vector<T> x(term);
    const auto& y = function(x);
    static_assert(std::is_convertible_v<decltype(y), VectorExpr<T>>,
                  "lazysparse: an operator's function returns a vector of its element type");
    return term_of(VectorExpr<T>(y));
  };
}

template <class T>
KernelFunction<void> untyped_kernel(KernelFunction<T> kernel) {
  static_assert(is_field<T>, "lazysparse: an operator has real or complex elements");
  if (!kernel) return {};
  return [kernel = std::move(kernel)](const void* x, void* y, Stream stream) {
    kernel(static_cast<const T*>(x), static_cast<T*>(y), stream);
  };
}

}  // namespace detail

/// Made by linear_operator or kernel_operator. It multiplies vectors, and serves in solve and lstsq
/// as the matrix or as the approximate inverse.
template <class T>
class LAZYSPARSE_NODISCARD Operator {
 public:
  Operator()
      : term_(detail::untyped::linear_operator(detail::element_of<T>(), 0, 0, std::identity{},
                                               std::identity{})) {}
  explicit Operator(detail::untyped::Term term) : term_(std::move(term)) {}
  Operator(const Operator&) = default;  // and no move, so that it is never empty
  Operator& operator=(const Operator&) & = default;
  ~Operator() = default;

  [[nodiscard]] std::int64_t rows() const { return term_.rows(); }
  [[nodiscard]] std::int64_t cols() const { return term_.cols(); }

  friend const detail::untyped::Term& map_of(const Operator& op) { return op.term_; }

 private:
  detail::untyped::Term term_;
};

/// The linear map x -> apply(x), from vectors of `cols` entries to vectors of `rows`. The function
/// is traced here, once. Captures other than views are snapshots, and it need not outlive this
/// call.
template <class T, class Apply>
Operator<T> linear_operator(std::int64_t rows, std::int64_t cols, Apply apply) {
  return Operator<T>(detail::untyped::linear_operator(detail::element_of<T>(), rows, cols,
                                                      detail::vector_function<T>(apply), {}));
}

/// With the product by the conjugate transpose too, which lstsq needs.
template <class T, class Apply, class ApplyAdjoint>
Operator<T> linear_operator(std::int64_t rows, std::int64_t cols, Apply apply,
                            ApplyAdjoint apply_adjoint) {
  return Operator<T>(detail::untyped::linear_operator(detail::element_of<T>(), rows, cols,
                                                      detail::vector_function<T>(apply),
                                                      detail::vector_function<T>(apply_adjoint)));
}

/// The same from the caller's own code, which is kept, and called whenever an expression over the
/// operator runs. What it reads may change between runs, as the memory of a view may.
/// The adjoint's type is deduced, or Clang 14 would try {.capturable = true} as a function.
template <class T, std::convertible_to<KernelFunction<T>> ApplyAdjoint>
Operator<T> kernel_operator(std::int64_t rows, std::int64_t cols, KernelFunction<T> apply,
                            ApplyAdjoint apply_adjoint, const KernelOptions& options = {}) {
  return Operator<T>(detail::untyped::kernel_operator(
      detail::element_of<T>(), rows, cols, detail::untyped_kernel<T>(std::move(apply)),
      detail::untyped_kernel<T>(std::move(apply_adjoint)), options));
}

template <class T>
Operator<T> kernel_operator(std::int64_t rows, std::int64_t cols, KernelFunction<T> apply,
                            const KernelOptions& options = {}) {
  return kernel_operator<T>(rows, cols, std::move(apply), nullptr, options);
}

/// A dense matrix is multiplied column by column.
template <class T, detail::Expression X>
auto operator*(const Operator<T>& op, const X& x) {
  static_assert(
      detail::rank_of<X> == detail::Rank::vector || detail::rank_of<X> == detail::Rank::dense,
      "lazysparse: an operator multiplies a vector or a dense matrix");
  return detail::ExprOf<detail::rank_of<X>, detail::CommonElement<SparseExpr<T>, X>>(
      detail::untyped::multiply(map_of(op), term_of(x)));
}

/// Throws InputError if it was made without `apply_adjoint`.
template <class T>
Operator<T> adjoint(const Operator<T>& op) {
  return Operator<T>(detail::untyped::adjoint(map_of(op)));
}

// As with a matrix, by iterative methods alone.

template <class T, detail::Expression B>
auto solve(const Operator<T>& op, const B& rhs, const SolveOptions& options = {}) {
  return solve(SparseExpr<T>(map_of(op)), rhs, options);
}

template <class T, detail::Expression B>
auto try_solve(const Operator<T>& op, const B& rhs, const SolveOptions& options = {}) {
  return try_solve(SparseExpr<T>(map_of(op)), rhs, options);
}

template <class T, detail::Expression B>
auto lstsq(const Operator<T>& op, const B& rhs, const LstsqOptions& options = {}) {
  return lstsq(SparseExpr<T>(map_of(op)), rhs, options);
}

template <class T, detail::Expression B>
auto try_lstsq(const Operator<T>& op, const B& rhs, const LstsqOptions& options = {}) {
  return try_lstsq(SparseExpr<T>(map_of(op)), rhs, options);
}

template <class T>
void factorize(const Operator<T>& /*op*/, const SolveOptions& /*options*/ = {}) {
  static_assert(sizeof(T) == 0, "lazysparse: an operator has no entries to factorize; use solve");
}

}  // namespace lazysparse
