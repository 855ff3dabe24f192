#include "runtime/solvers/outline/library_calls.hpp"

#include "compiler/routine_limits.hpp"
#include "runtime/solvers/column_blocks.hpp"

namespace lazysparse::detail::solvers {
namespace {

constexpr const char* for_pivots = "the status of the pivots";

LibraryCalls dense_calls(Elimination kind, bool on_gpu) {
  if (!on_gpu) return {{}, {"Eigen, dense"}, {"Eigen, dense"}};
  const std::string stem = kind == Elimination::cholesky ? "cusolverDnXpotr" : "cusolverDnXgetr";
  return {{}, {stem + "f", {stem + "f_bufferSize", stem + "f"}, for_pivots}, {stem + "s"}};
}

LibraryCalls host_calls(Route route, Elimination kind) {
  if (route == Route::eigen) return {{"Eigen's ordering"}, {"Eigen, sparse"}, {"Eigen, sparse"}};
  if (kind == Elimination::cholesky) {
    return {{"cholmod_analyze"}, {"cholmod_factorize"}, {"cholmod_solve"}};
  }
  return {{"umfpack_qsymbolic"}, {"umfpack_numeric"}, {"umfpack_solve"}};
}

/// For a GPU, which must send the matrix.
LibraryCalls on_host(LibraryCalls calls) {
  calls.analysis.routine += ", on the host";
  calls.factoring.routine += ", on the host";
  calls.factoring.host_waits_for = "the entries of the matrix";
  return calls;
}

}  // namespace

LibraryCalls calls_for(Route route, Elimination kind, bool on_gpu) {
  if (route == Route::dense) return dense_calls(kind, on_gpu);
  if (route == Route::cudss) {
    return {{"cudssExecute, analysis",
             {"CUDSS_PHASE_REORDERING (on the host)", "CUDSS_PHASE_SYMBOLIC_FACTORIZATION",
              "cudssDataGet (nnz and memory)"},
             "the size of the factors"},
            {"cudssExecute, factorisation",
             {"CUDSS_PHASE_FACTORIZATION", "cudssDataGet (status)"},
             for_pivots},
            {"cudssExecute, solve"}};
  }
  if (route == Route::cusolver) {
    return {{"cusolverSpXcsrcholAnalysis",
             {"order on the host", "cusolverSpXcsrcholAnalysis", "cusolverSp csrcholBufferInfo"},
             "the pattern, and the size of the buffer"},
            {"cusolverSp csrcholFactor",
             {"cusolverSp csrcholFactor", "cusolverSp csrcholZeroPivot"},
             for_pivots},
            {"cusolverSp csrcholSolve"}};
  }
  if (!on_gpu) return host_calls(route, kind);
  LibraryCalls calls = on_host(host_calls(route, kind));
  calls.substitution = {"cusparseSpSV_solve, or a substitution kernel if the rows are short"};
  return calls;
}

LibraryCalls calls_for_tridiagonal(const Target& target, std::int64_t rows, std::int64_t columns) {
  if (!target.is_gpu()) return {{}, {"band elimination"}, {"band substitution"}};
  const bool may_be_wide =
      solves_bands_by_columns(target, rows, std::min(columns, most_block_columns));
  return {{},
          {"fused kernels that copy the three bands", {}, "the error of a trial solve"},
          {may_be_wide ? "band kernels for wide blocks of columns, else cusparse gtsv2"
                       : "cusparse gtsv2",
           {"cusparse gtsv2_bufferSizeExt", "cusparse gtsv2"}}};
}

LibraryCalls calls_for_dense_qr(bool on_gpu) {
  if (!on_gpu) return {{}, {"pivoted Householder QR"}, {"reflections and substitution"}};
  return {
      {}, {"pivoted Householder kernels", {}, "the rank"}, {"reflection and substitution kernels"}};
}

LibraryCalls calls_for_sparse_qr(bool on_gpu) {
  LibraryCalls calls{{"cholmod_analyze"},
                     {"SuiteSparseQR_C_factorize"},
                     {"SuiteSparseQR_C_solve", {"SuiteSparseQR_C_qmult", "SuiteSparseQR_C_solve"}}};
  if (!on_gpu) return calls;
  LibraryCalls sent = on_host(calls);
  sent.substitution.routine += ", on the host";
  sent.substitution.host_waits_for = "the right-hand side";
  return sent;
}

}  // namespace lazysparse::detail::solvers
