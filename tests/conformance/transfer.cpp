#include "tests/conformance/transfer.hpp"

#include <algorithm>
#include <stdexcept>

namespace lazysparse::test {
namespace {

void require_canonical(bool holds) {
  if (!holds) throw std::logic_error("to_csr() did not give canonical CSR with nnz() entries.");
}

}  // namespace

template <class T>
std::vector<T> to_entries(const Reference& a) {
  std::vector<T> entries;
  a.for_each([&](Index /*i*/, Index /*j*/, Complex value) { entries.push_back(narrow<T>(value)); });
  return entries;
}

template <class T>
std::vector<T> to_entries(const Triplets& a) {
  std::vector<T> entries(a.entries.size());
  std::transform(a.entries.begin(), a.entries.end(), entries.begin(), narrow<T>);
  return entries;
}

template <class T>
Vector<T> to_vector(const Reference& a) {
  return Vector<T>(to_entries<T>(a));
}

template <class T>
Dense<T> to_dense(const Reference& a) {
  return Dense<T>::from_rows(a.rows(), a.cols(), to_entries<T>(a));
}

template <class T>
Sparse<T> to_sparse(const Reference& a) {
  return to_sparse<T>(triplets_of(a));
}

template <class T>
Sparse<T> to_sparse(const Triplets& a) {
  return Sparse<T>::from_coo(a.rows, a.cols, a.row_indices, a.columns, to_entries<T>(a));
}

template <class T>
Reference fetch(const ScalarExpr<T>& e) {
  return Complex(e.value());
}

template <class T>
Reference fetch(const VectorExpr<T>& e) {
  const std::vector<T> entries = e.to_host();
  return tabulate(e.size(), [&](Index i) { return Complex(entries.at(i)); });
}

template <class T>
Reference fetch(const DenseExpr<T>& e) {
  const std::vector<T> entries = e.to_host();
  Reference result(Reference::Kind::dense, e.rows(), e.cols());
  for (Index k = 0; k < result.rows() * result.cols(); ++k) {
    result.set(k % result.rows(), k / result.rows(), Complex(entries.at(k)));
  }
  return result;
}

template <class T>
Reference fetch(const SparseExpr<T>& e) {
  const Triplets a = fetch_triplets(e);
  Reference result = no_entries(a.rows, a.cols);
  for (std::size_t k = 0; k < a.entries.size(); ++k) {
    result.set(a.row_indices[k], a.columns[k], a.entries[k]);
  }
  return result;
}

template <class T>
Triplets fetch_triplets(const SparseExpr<T>& e) {
  const Csr<T> csr = e.to_csr();
  const Index count = e.nnz();
  Triplets a{e.rows(), e.cols()};
  require_canonical(std::ssize(csr.offsets) == a.rows + 1 && csr.offsets.front() == 0 &&
                    csr.offsets.back() == count && std::ssize(csr.columns) == count &&
                    std::is_sorted(csr.offsets.begin(), csr.offsets.end()));
  for (Index i = 0; i < a.rows; ++i) {
    Index previous = -1;
    for (Index k = csr.offsets[i]; k < csr.offsets[i + 1]; ++k) {
      require_canonical(previous < csr.columns[k] && csr.columns[k] < a.cols);
      previous = csr.columns[k];
      add_entry(a, i, csr.columns[k], Complex(csr.values.at(k)));
    }
  }
  return a;
}

#define INSTANTIATE(T)                                     \
  template std::vector<T> to_entries<T>(const Reference&); \
  template std::vector<T> to_entries<T>(const Triplets&);  \
  template Vector<T> to_vector<T>(const Reference&);       \
  template Dense<T> to_dense<T>(const Reference&);         \
  template Sparse<T> to_sparse<T>(const Reference&);       \
  template Sparse<T> to_sparse<T>(const Triplets&);        \
  template Reference fetch(const ScalarExpr<T>&);          \
  template Reference fetch(const VectorExpr<T>&);          \
  template Reference fetch(const DenseExpr<T>&);           \
  template Reference fetch(const SparseExpr<T>&);          \
  template Triplets fetch_triplets(const SparseExpr<T>&);
INSTANTIATE(float)
INSTANTIATE(double)
INSTANTIATE(std::complex<float>)
INSTANTIATE(std::complex<double>)

}  // namespace lazysparse::test
