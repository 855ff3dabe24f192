// Plain dense arithmetic on the host, spelled like the library's, so that one formula serves both.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <lazysparse/structure.hpp>
#include <vector>

namespace lazysparse::test {

using Complex = std::complex<double>;
using Index = std::int64_t;

/// A scalar, a dense matrix (a vector has one column), or a sparse matrix with its pattern.
class Reference {
 public:
  enum class Kind { scalar, dense, sparse };

  /// All zero, and if sparse with no stored entry.
  Reference(Kind kind, Index rows, Index cols);
  Reference(Complex value);
  Reference(double value) : Reference(Complex(value)) {}

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  [[nodiscard]] Complex at(Index i, Index j = 0) const { return entries_[position(i, j)]; }
  [[nodiscard]] bool stores(Index i, Index j) const { return stored_[position(i, j)] != 0; }
  /// Also stores the entry.
  void set(Index i, Index j, Complex value);
  /// Visits the stored entries, row by row.
  void for_each(const std::function<void(Index, Index, Complex)>& visit) const;

 private:
  /// A scalar has its value everywhere, which broadcasts it.
  [[nodiscard]] Index position(Index i, Index j) const {
    return kind_ == Kind::scalar ? 0 : i * cols_ + j;
  }

  Kind kind_;
  Index rows_;
  Index cols_;
  std::vector<Complex> entries_;
  std::vector<char> stored_;
};

using Rows = std::initializer_list<std::initializer_list<Complex>>;
Reference column(std::initializer_list<Complex> entries);
Reference tabulate(Index size, const std::function<Complex(Index)>& entry);
Reference dense_rows(Rows rows);
/// Zeros are not stored.
Reference sparse_rows(Rows rows);
Reference no_entries(Index rows, Index cols);

/// Of stored entries.
Reference map(const Reference& a, const std::function<Complex(Complex)>& function);
/// Of entries stored in either. A scalar broadcasts, and adds nothing to the pattern.
Reference zip(const Reference& a, const Reference& b,
              const std::function<Complex(Complex, Complex)>& function);

Reference operator+(const Reference& a, const Reference& b);
Reference operator-(const Reference& a, const Reference& b);
Reference operator-(const Reference& a);
Reference operator*(const Reference& a, const Reference& b);
Reference operator/(const Reference& a, const Reference& scalar);
Reference hadamard(const Reference& a, const Reference& b);
Reference conj(const Reference& a);
Reference transpose(const Reference& a);
Reference adjoint(const Reference& a);

Reference sum(const Reference& a);
Reference dot(const Reference& a, const Reference& b);
Reference norm(const Reference& a);
Reference norm1(const Reference& a);
Reference norm_inf(const Reference& a);
Reference trace(const Reference& a);
Reference row_sums(const Reference& a);
Reference col_sums(const Reference& a);

Reference diag(const Reference& entries);
Reference diagonal(const Reference& a, Index offset = 0);
Reference tril(const Reference& a, Index offset = 0);
Reference triu(const Reference& a, Index offset = 0);
Reference kron(const Reference& a, const Reference& b);
Reference hstack(const Reference& a, const Reference& b);
Reference vstack(const Reference& a, const Reference& b);
/// result(i, j) = a(rows[i], cols[j])
Reference select(const Reference& a, const std::vector<Index>& rows,
                 const std::vector<Index>& cols);
Reference slice(const Reference& a, Range rows, Range cols = {0, 1});
Reference col(const Reference& a, Index j);
Reference sparse(const Reference& a);
Reference dense(const Reference& a);
Reference values(const Reference& a);
Reference masked(const Reference& a, const Reference& mask);

}  // namespace lazysparse::test
