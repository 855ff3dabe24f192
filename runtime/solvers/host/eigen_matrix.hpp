// Between host matrices and Eigen's.
#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <complex>

#include "runtime/solvers/host/factors.hpp"

namespace lazysparse::detail::solvers::host {

template <class T>
using ByColumns = Eigen::SparseMatrix<T, Eigen::ColMajor, std::int64_t>;

/// Counts the entries of each line, then places them. `for_each_entry` calls its argument with the
/// line, the position and the value of each entry; lines come out in the order of those calls.
template <class T, class ForEachEntry>
Matrix distribute(std::int64_t lines, const ForEachEntry& for_each_entry) {
  Matrix into;
  into.complex = Eigen::NumTraits<T>::IsComplex;
  into.offsets.assign(lines + 1, 0);
  for_each_entry([&](std::int64_t line, std::int64_t, const T&) { ++into.offsets[line + 1]; });
  for (std::int64_t line = 0; line < lines; ++line) into.offsets[line + 1] += into.offsets[line];
  into.columns.resize(into.offsets.back());
  into.values.resize(into.columns.size() * sizeof(T) / sizeof(double));
  std::vector<std::int64_t> next = into.offsets;
  T* const values = reinterpret_cast<T*>(into.values.data());
  for_each_entry([&](std::int64_t line, std::int64_t position, const T& value) {
    into.columns[next[line]] = position;
    values[next[line]++] = value;
  });
  return into;
}

/// The matrix with the rows and columns that the orders list. With `upper`, that triangle of it.
template <class T>
ByColumns<T> permuted(const Matrix& matrix, const Order& rows, const Order& cols, bool upper) {
  const Order new_column = inverse_of(cols);
  const T* const values = reinterpret_cast<const T*>(matrix.values.data());
  const std::int64_t n = matrix.size();
  const Matrix columns = distribute<T>(n, [&](const auto& visit) {
    for (std::int64_t i = 0; i < n; ++i) {
      for (auto k = matrix.offsets[rows[i]]; k < matrix.offsets[rows[i] + 1]; ++k) {
        const std::int64_t j = new_column[matrix.columns[k]];
        if (!upper || i <= j) visit(j, i, values[k]);
      }
    }
  });
  ByColumns<T> result(n, n);
  result.resizeNonZeros(columns.offsets.back());
  std::ranges::copy(columns.offsets, result.outerIndexPtr());
  std::ranges::copy(columns.columns, result.innerIndexPtr());
  std::ranges::copy(columns.values, reinterpret_cast<double*>(result.valuePtr()));
  return result;
}

/// Tells Eigen that the matrix is in order already.
struct KeepOrder {
  template <class Sparse, class Permutation>
  void operator()(const Sparse& matrix, Permutation& permutation) const {
    permutation.setIdentity(matrix.cols());
  }
};

}  // namespace lazysparse::detail::solvers::host
