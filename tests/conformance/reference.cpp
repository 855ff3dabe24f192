#include "tests/conformance/reference.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <stdexcept>

namespace lazysparse::test {
namespace {

using Kind = Reference::Kind;

void require_fit(bool fits) {
  if (!fits) throw std::logic_error("The test's reference operands do not fit.");
}

Kind joint_kind(const Reference& a, const Reference& b) {
  if (a.kind() == Kind::scalar) return b.kind();
  return b.kind() == Kind::dense ? Kind::dense : a.kind();
}

Reference filter(const Reference& a, const std::function<bool(Index, Index)>& keep) {
  Reference result(a.kind(), a.rows(), a.cols());
  a.for_each([&](Index i, Index j, Complex value) {
    if (keep(i, j)) result.set(i, j, value);
  });
  return result;
}

std::vector<Index> members(Range range) {
  std::vector<Index> indices;
  for (Index i = range.begin; i < range.end; i += range.step) indices.push_back(i);
  return indices;
}

}  // namespace

Reference::Reference(Kind kind, Index rows, Index cols)
    : kind_(kind),
      rows_(rows),
      cols_(cols),
      entries_(rows * cols),
      stored_(rows * cols, static_cast<char>(kind != Kind::sparse)) {}

Reference::Reference(Complex value) : Reference(Kind::scalar, 1, 1) { set(0, 0, value); }

void Reference::set(Index i, Index j, Complex value) {
  entries_[position(i, j)] = value;
  stored_[position(i, j)] = 1;
}

void Reference::for_each(const std::function<void(Index, Index, Complex)>& visit) const {
  for (Index i = 0; i < rows_; ++i) {
    for (Index j = 0; j < cols_; ++j) {
      if (stores(i, j)) visit(i, j, at(i, j));
    }
  }
}

Reference column(std::initializer_list<Complex> entries) {
  return tabulate(std::ssize(entries), [&](Index i) { return std::data(entries)[i]; });
}

Reference tabulate(Index size, const std::function<Complex(Index)>& entry) {
  Reference result(Kind::dense, size, 1);
  for (Index i = 0; i < size; ++i) result.set(i, 0, entry(i));
  return result;
}

Reference dense_rows(Rows rows) {
  Reference result(Kind::dense, std::ssize(rows), std::ssize(*rows.begin()));
  for (Index i = 0; i < result.rows(); ++i) {
    const auto& row = std::data(rows)[i];
    require_fit(std::ssize(row) == result.cols());
    for (Index j = 0; j < result.cols(); ++j) result.set(i, j, std::data(row)[j]);
  }
  return result;
}

Reference sparse_rows(Rows rows) { return sparse(dense_rows(rows)); }
Reference no_entries(Index rows, Index cols) { return {Kind::sparse, rows, cols}; }

Reference map(const Reference& a, const std::function<Complex(Complex)>& function) {
  Reference result = a;
  a.for_each([&](Index i, Index j, Complex value) { result.set(i, j, function(value)); });
  return result;
}

Reference zip(const Reference& a, const Reference& b,
              const std::function<Complex(Complex, Complex)>& function) {
  if (a.kind() == Kind::scalar) return map(b, [&](Complex y) { return function(a.at(0), y); });
  if (b.kind() == Kind::scalar) return map(a, [&](Complex x) { return function(x, b.at(0)); });
  require_fit(a.rows() == b.rows() && a.cols() == b.cols());
  Reference result(joint_kind(a, b), a.rows(), a.cols());
  const auto combine = [&](Index i, Index j, Complex /*value*/) {
    result.set(i, j, function(a.at(i, j), b.at(i, j)));
  };
  a.for_each(combine);
  if (a.kind() == Kind::sparse) b.for_each(combine);
  return result;
}

Reference operator+(const Reference& a, const Reference& b) { return zip(a, b, std::plus()); }
Reference operator-(const Reference& a, const Reference& b) { return zip(a, b, std::minus()); }
Reference operator-(const Reference& a) { return map(a, std::negate()); }

Reference operator*(const Reference& a, const Reference& b) {
  if (a.kind() == Kind::scalar || b.kind() == Kind::scalar) return zip(a, b, std::multiplies());
  require_fit(a.cols() == b.rows());
  Reference result(joint_kind(a, b), a.rows(), b.cols());
  a.for_each([&](Index i, Index k, Complex value) {
    for (Index j = 0; j < b.cols(); ++j) {
      if (b.stores(k, j)) result.set(i, j, result.at(i, j) + value * b.at(k, j));
    }
  });
  return result;
}

Reference operator/(const Reference& a, const Reference& scalar) {
  return zip(a, scalar, std::divides());
}

Reference hadamard(const Reference& a, const Reference& b) {
  return filter(zip(a, b, std::multiplies()),
                [&](Index i, Index j) { return a.stores(i, j) && b.stores(i, j); });
}

Reference conj(const Reference& a) {
  return map(a, [](Complex value) { return std::conj(value); });
}

Reference transpose(const Reference& a) {
  Reference result(a.kind(), a.cols(), a.rows());
  a.for_each([&](Index i, Index j, Complex value) { result.set(j, i, value); });
  return result;
}

Reference adjoint(const Reference& a) { return conj(transpose(a)); }

Reference sum(const Reference& a) {
  Complex total = 0;
  a.for_each([&](Index /*i*/, Index /*j*/, Complex value) { total += value; });
  return total;
}

Reference dot(const Reference& a, const Reference& b) { return sum(hadamard(conj(a), b)); }
Reference norm(const Reference& a) { return std::sqrt(dot(a, a).at(0).real()); }
Reference norm1(const Reference& a) { return norm_inf(transpose(a)); }

Reference norm_inf(const Reference& a) {
  const Reference sums = row_sums(map(a, [](Complex value) { return std::abs(value); }));
  double largest = 0;
  for (Index i = 0; i < sums.rows(); ++i) largest = std::max(largest, sums.at(i).real());
  return largest;
}

Reference trace(const Reference& a) { return sum(diagonal(a)); }

Reference row_sums(const Reference& a) {
  return a * tabulate(a.cols(), [](Index /*j*/) { return 1.0; });
}

Reference col_sums(const Reference& a) { return row_sums(transpose(a)); }

Reference diag(const Reference& entries) {
  Reference result = no_entries(entries.rows(), entries.rows());
  for (Index i = 0; i < entries.rows(); ++i) result.set(i, i, entries.at(i));
  return result;
}

Reference diagonal(const Reference& a, Index offset) {
  std::vector<Complex> entries;
  for (Index i = std::max<Index>(0, -offset); i < a.rows() && i + offset < a.cols(); ++i) {
    entries.push_back(a.at(i, i + offset));
  }
  return tabulate(std::ssize(entries), [&](Index k) { return entries[k]; });
}

Reference tril(const Reference& a, Index offset) {
  return filter(a, [=](Index i, Index j) { return j - i <= offset; });
}

Reference triu(const Reference& a, Index offset) {
  return filter(a, [=](Index i, Index j) { return j - i >= offset; });
}

Reference kron(const Reference& a, const Reference& b) {
  Reference result = no_entries(a.rows() * b.rows(), a.cols() * b.cols());
  a.for_each([&](Index i, Index j, Complex x) {
    b.for_each([&](Index k, Index l, Complex y) {
      result.set(i * b.rows() + k, j * b.cols() + l, x * y);
    });
  });
  return result;
}

Reference hstack(const Reference& a, const Reference& b) {
  return transpose(vstack(transpose(a), transpose(b)));
}

Reference vstack(const Reference& a, const Reference& b) {
  require_fit(a.cols() == b.cols());
  Reference result(a.kind(), a.rows() + b.rows(), a.cols());
  a.for_each([&](Index i, Index j, Complex value) { result.set(i, j, value); });
  b.for_each([&](Index i, Index j, Complex value) { result.set(a.rows() + i, j, value); });
  return result;
}

Reference select(const Reference& a, const std::vector<Index>& rows,
                 const std::vector<Index>& cols) {
  Reference result(a.kind(), std::ssize(rows), std::ssize(cols));
  for (Index i = 0; i < result.rows(); ++i) {
    for (Index j = 0; j < result.cols(); ++j) {
      if (a.stores(rows[i], cols[j])) result.set(i, j, a.at(rows[i], cols[j]));
    }
  }
  return result;
}

Reference slice(const Reference& a, Range rows, Range cols) {
  return select(a, members(rows), members(cols));
}

Reference col(const Reference& a, Index j) { return dense(slice(a, {0, a.rows()}, {j, j + 1})); }

Reference sparse(const Reference& a) {
  Reference result = no_entries(a.rows(), a.cols());
  a.for_each([&](Index i, Index j, Complex value) {
    if (value != 0.0) result.set(i, j, value);
  });
  return result;
}

Reference dense(const Reference& a) { return Reference(Kind::dense, a.rows(), a.cols()) + a; }

Reference values(const Reference& a) {
  std::vector<Complex> entries;
  a.for_each([&](Index /*i*/, Index /*j*/, Complex value) { entries.push_back(value); });
  return tabulate(std::ssize(entries), [&](Index k) { return entries[k]; });
}

Reference masked(const Reference& a, const Reference& mask) {
  Reference result = mask;
  mask.for_each([&](Index i, Index j, Complex /*value*/) { result.set(i, j, a.at(i, j)); });
  return result;
}

}  // namespace lazysparse::test
