// Orderings and Cholesky factors from CHOLMOD.
#include <cstring>

#include "runtime/loading/kept_process_state.hpp"
#include "runtime/solvers/host/factors.hpp"
#include "runtime/solvers/host/suitesparse/library.hpp"

namespace lazysparse::detail::solvers::host {

#ifdef LAZYSPARSE_WITH_SUITESPARSE

namespace {

struct FreeCholmod {
  void operator()(cholmod_factor* factor) const {
    LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_free_factor)(&factor, CholmodCommon().get());
  }
  void operator()(cholmod_dense* dense) const {
    LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_free_dense)(&dense, CholmodCommon().get());
  }
};
using CholmodFactor = std::unique_ptr<cholmod_factor, FreeCholmod>;

/// The lines of `matrix` as the columns of a Hermitian one, which is only read.
cholmod_sparse hermitian_view(const Matrix& matrix, int xtype) {
  cholmod_sparse view{};
  view.nrow = view.ncol = matrix.size();
  view.nzmax = matrix.columns.size();
  view.p = const_cast<std::int64_t*>(matrix.offsets.data());
  view.i = const_cast<std::int64_t*>(matrix.columns.data());
  view.x = const_cast<double*>(matrix.values.data());
  view.stype = 1;
  view.itype = CHOLMOD_LONG;
  view.xtype = xtype;
  view.dtype = CHOLMOD_DOUBLE;
  view.sorted = view.packed = 1;
  return view;
}

/// CHOLMOD refuses a diagonal with any imaginary part, even one from rounding.
Matrix conjugate_with_real_diagonal(Matrix matrix) {
  for (std::int64_t i = 0; i < matrix.size(); ++i) {
    for (auto k = matrix.offsets[i]; k < matrix.offsets[i + 1]; ++k) {
      matrix.values[2 * k + 1] *= matrix.columns[k] == i ? 0 : -1;
    }
  }
  return matrix;
}

const std::int64_t* indices_at(const void* array) {
  return static_cast<const std::int64_t*>(array);
}

Order order_in(const cholmod_factor& L) { return {indices_at(L.Perm), indices_at(L.Perm) + L.n}; }

std::int64_t bytes_of(const cholmod_factor& L) {
  const std::size_t values = L.x == nullptr ? 0 : (L.is_super ? L.xsize : L.nzmax);
  const std::size_t indices = L.is_super ? L.ssize + 3 * L.nsuper : L.nzmax + 4 * L.n;
  return 8 * static_cast<std::int64_t>((L.xtype == CHOLMOD_COMPLEX ? 2 : 1) * values + indices +
                                       2 * L.n);
}

/// Calls visit(column, row, place of the value), column by column.
template <class Visit>
void for_each_place(const cholmod_factor& L, const Visit& visit) {
  if (!L.is_super) {
    for (std::int64_t j = 0; j < static_cast<std::int64_t>(L.n); ++j) {
      const std::int64_t begin = indices_at(L.p)[j];
      for (auto k = begin; k < begin + indices_at(L.nz)[j]; ++k) visit(j, indices_at(L.i)[k], k);
    }
    return;
  }
  for (std::size_t node = 0; node < L.nsuper; ++node) {
    const std::int64_t first = indices_at(L.super)[node];
    const std::int64_t* const rows = indices_at(L.s) + indices_at(L.pi)[node];
    const std::int64_t height = indices_at(L.pi)[node + 1] - indices_at(L.pi)[node];
    for (std::int64_t j = 0; j < indices_at(L.super)[node + 1] - first; ++j) {
      for (std::int64_t i = j; i < height; ++i) {
        visit(first + j, rows[i], indices_at(L.px)[node] + j * height + i);
      }
    }
  }
}

class CholmodFactors final : public Factors {
 public:
  explicit CholmodFactors(CholmodFactor factor) : factor_(std::move(factor)) {}

  void solve(void* x, const void* b, std::int64_t columns, int threads) const override {
    constexpr std::int64_t fewest_columns_for_threads = 8;
    const BlasThreads limit(columns < fewest_columns_for_threads ? 1 : threads);
    cholmod_dense load{};
    load.nrow = load.d = factor_->n;
    load.ncol = columns;
    load.nzmax = load.nrow * load.ncol;
    load.x = const_cast<void*>(b);
    load.xtype = factor_->xtype;
    load.dtype = CHOLMOD_DOUBLE;
    CholmodCommon common;
    const std::unique_ptr<cholmod_dense, FreeCholmod> solution(LAZYSPARSE_SUITESPARSE(
        cholmod, cholmod_l_solve)(CHOLMOD_A, factor_.get(), &load, common.get()));
    common.check("cholmod_solve");
    std::memcpy(x, solution->x, load.nzmax * sizeof(double) * (is_complex() ? 2 : 1));
  }

  [[nodiscard]] Triangles triangles() const override {
    const Order order = order_in(*factor_);
    Matrix upper = with_entry_type(is_complex(), [&]<class T>(T) {
      return distribute<T>(std::ssize(order), [&](const auto& visit) {
        for_each_place(*factor_, [&](std::int64_t j, std::int64_t i, std::int64_t k) {
          visit(j, i, conjugate_of(static_cast<const T*>(factor_->x)[k]));
        });
      });
    });
    Matrix lower = transposed(upper, true);
    return {std::move(lower), std::move(upper), order, inverse_of(order)};
  }

  [[nodiscard]] std::int64_t bytes() const override { return bytes_of(*factor_); }

 private:
  [[nodiscard]] bool is_complex() const { return factor_->xtype == CHOLMOD_COMPLEX; }

  CholmodFactor factor_;
};

class CholmodSymbolic final : public Symbolic {
 public:
  CholmodSymbolic(const Matrix& matrix, Order order) {
    CholmodCommon common;
    common->nmethods = 1;
    common->method[0].ordering = CHOLMOD_GIVEN;
    cholmod_sparse pattern = hermitian_view(matrix, CHOLMOD_PATTERN);
    skeleton_.reset(LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_analyze_p)(&pattern, order.data(),
                                                                         nullptr, 0, common.get()));
    common.check("cholmod_analyze");
  }

  [[nodiscard]] std::unique_ptr<Factors> factor(const Matrix& matrix, int threads) const override {
    const BlasThreads limit(threads);
    CholmodCommon common;
    common->final_ll = 1;  // L D L' would accept an indefinite matrix
    common->quick_return_if_not_posdef = 1;
    CholmodFactor L(
        LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_copy_factor)(skeleton_.get(), common.get()));
    common.check("cholmod_copy_factor");
    const Matrix conjugate = matrix.complex ? conjugate_with_real_diagonal(matrix) : Matrix{};
    cholmod_sparse view = matrix.complex ? hermitian_view(conjugate, CHOLMOD_COMPLEX)
                                         : hermitian_view(matrix, CHOLMOD_REAL);
    LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_factorize)(&view, L.get(), common.get());
    common.check("cholmod_factorize");
    if (L->minor < L->n) return nullptr;
    return std::make_unique<CholmodFactors>(std::move(L));
  }

  [[nodiscard]] std::int64_t bytes() const override { return bytes_of(*skeleton_); }

 private:
  CholmodFactor skeleton_;
};

/// METIS is a library of its own, or else hidden inside CHOLMOD.
const void* function_beside_metis_handler() {
  auto* const handler = suitesparse().cholmod.optional_symbol<void(int)>("gk_sigthrow");
  if (handler != nullptr) return reinterpret_cast<const void*>(handler);
  return reinterpret_cast<const void*>(LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_analyze));
}

}  // namespace

std::optional<Order> cholmod_order(const Matrix& graph) {
  if (!has_suitesparse()) return std::nullopt;
  CholmodCommon common;
  common->supernodal = CHOLMOD_SIMPLICIAL;
  cholmod_sparse pattern = hermitian_view(graph, CHOLMOD_PATTERN);
  common->nmethods = 1;
  auto& method = common->method[0];
  const auto analysed_by = [&](int ordering) {
    method.ordering = ordering;
    return CholmodFactor(
        LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_analyze)(&pattern, common.get()));
  };
  const CholmodFactor by_degree = analysed_by(CHOLMOD_AMD);
  common.check("cholmod_analyze");
  // This is CHOLMOD's own rule, taken in two steps so that only METIS need be guarded.
  const double entries = method.lnz;
  if (method.fl < 500 * entries || entries < 5 * common->anz) return order_in(*by_degree);
  const KeptProcessState kept(function_beside_metis_handler(), {SIGTERM, SIGABRT});
  const CholmodFactor by_dissection = analysed_by(CHOLMOD_METIS);  // null in a build without METIS
  return order_in(by_dissection && method.lnz < entries ? *by_dissection : *by_degree);
}

std::unique_ptr<Symbolic> cholmod_cholesky(const Matrix& matrix, const Ordering& ordering) {
  return has_suitesparse() ? std::make_unique<CholmodSymbolic>(matrix, ordering.order) : nullptr;
}

#else

std::optional<Order> cholmod_order(const Matrix& /*graph*/) { return std::nullopt; }

std::unique_ptr<Symbolic> cholmod_cholesky(const Matrix& /*matrix*/, const Ordering& /*ordering*/) {
  return nullptr;
}

#endif

}  // namespace lazysparse::detail::solvers::host
