// y = K * x with more than 2³¹ entries. K is a Kronecker product, so that the device builds it,
// and the host checks the result from the factors: (A ⊗ B)(u ⊗ v) = Au ⊗ Bv.
#include <lazysparse/lazysparse.hpp>

#include "benchmarks/harness.hpp"
#include "benchmarks/registry.hpp"
#include "benchmarks/suites/suites.hpp"
#include "benchmarks/suites/upload.hpp"

namespace lazysparse::bench {
namespace {

std::vector<double> host_kron(const std::vector<double>& u, const std::vector<double>& v) {
  std::vector<double> product;
  product.reserve(u.size() * v.size());
  for (const double left : u) {
    for (const double right : v) product.push_back(left * right);
  }
  return product;
}

/// kron sorts its entries, which a GPU does only up to 2·10⁹. So this is (A ⊗ I)(I ⊗ B).
Sparse<double> kron_without_sort(const Sparse<double>& A, const Sparse<double>& B) {
  const Sparse<double> left = kron(A, identity<double>(B.rows()));
  const Sparse<double> right = kron(identity<double>(A.cols()), B);
  return left * right;
}

void wide_product(benchmark::State& state, const HostMatrix& A) {
  const HostMatrix B = band(32, 32, 24, 32);
  const auto u = random_vector(A.cols);
  const auto v = random_vector(B.cols, 1);
  const auto expected = host_kron(multiply(A, u), multiply(B, v));
  const Sparse<double> K = kron_without_sort(upload(A), upload(B));
  const Vector<double> x(host_kron(u, v));
  Vector<double> y;
  library_measure(state)({.run = [&] { y = K * x; },
                          .check = [&] { require_close("y", y.to_host(), expected, 1e-12); }});
  state.counters["bytes"] =
      csr_bytes(K.rows(), K.nnz()) + 2.0 * sizeof(double) * static_cast<double>(x.size());
  state.SetLabel(std::to_string(K.nnz()) + " entries");
}

}  // namespace

void add_wide_product_table() {
  Matrix factor = stencil_matrix({48, 3}, Neighbours::whole_cube, Origin::extra);
  factor.name += "_kron_32x32";
  add_rows("spmv_wide", {factor});
  add_library("spmv_wide", wide_product, [](const Matrix&) { return Pace::slow; });
}

}  // namespace lazysparse::bench
