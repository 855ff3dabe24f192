#include <lazysparse/eigen.hpp>

#include "tests/conformance/checks.hpp"

namespace lazysparse::test {
namespace {

Eigen::MatrixXd numbered_matrix() {
  Eigen::MatrixXd matrix(3, 3);
  matrix << 4, 0, 1, 2, 5, 0, 0, 3, 6;
  return matrix;
}

TEST_CASE_TEMPLATE("a system of Eigen's is solved into Eigen's vector", M,
                   Eigen::SparseMatrix<double>,
                   Eigen::SparseMatrix<double, Eigen::RowMajor, std::int64_t>) {
  M matrix = numbered_matrix().sparseView();
  const Eigen::Vector3d expected(1, 2, 3);
  const Eigen::VectorXd b = numbered_matrix() * expected;
  Eigen::VectorXd x(3);
  const SparseView<double> A = view_of(matrix);
  view_of(x).assign(solve(A, view_of(b)));
  CHECK((x - expected).norm() < 1e-12);

  A.assign(2 * A);
  CHECK(Eigen::MatrixXd(matrix) == 2 * numbered_matrix());
  CHECK_ERROR(InputError, "part from_eigen", view_of(matrix.innerVectors(1, 2)));
  matrix.insert(0, 1) = 1;
  CHECK_ERROR(InputError, "makeCompressed", view_of(matrix));
  CHECK(from_eigen(matrix).nnz() == 7);
}

TEST_CASE("blocks, rows and transposes of Eigen's dense matrices are viewed or copied") {
  Eigen::MatrixXd matrix = numbered_matrix();
  CHECK_MATCHES(view_of(matrix.block(1, 0, 2, 3)), dense_rows({{2, 5, 0}, {0, 3, 6}}));
  CHECK_MATCHES(view_of(matrix.leftCols(2).transpose()), dense_rows({{4, 2, 0}, {0, 5, 3}}));
  CHECK_ERROR(InputError, "from_eigen", view_of(matrix.row(1)));
  CHECK_MATCHES(from_eigen(2 * matrix.row(1)), column({4, 10, 0}));
  view_of(matrix.col(2).tail(2)).assign(Vector<double>{8, 9});
  CHECK_MATCHES(from_eigen(matrix), dense_rows({{4, 0, 1}, {2, 5, 8}, {0, 3, 9}}));
}

static_assert(std::constructible_from<VectorView<double>, Eigen::MatrixXd::ColXpr&>);
static_assert(!std::constructible_from<VectorView<double>, Eigen::MatrixXd::RowXpr&>);
static_assert(!std::constructible_from<Vector<double>, Eigen::Block<Eigen::MatrixXd>&>);
static_assert(detail::may_own_memory<EigenMap<Eigen::VectorXd>> &&
              detail::may_own_memory<Eigen::Ref<const Eigen::VectorXd>>);

TEST_CASE("from_eigen takes a symmetric view of a triangle, and a sparse vector") {
  const Eigen::SparseMatrix<double> matrix = numbered_matrix().sparseView();
  CHECK_MATCHES(dense(from_eigen(matrix.selfadjointView<Eigen::Lower>())),
                dense_rows({{4, 2, 0}, {2, 5, 3}, {0, 3, 6}}));
  const Eigen::SparseVector<double> middle = matrix.col(1);
  CHECK_MATCHES(dense(from_eigen(middle)), dense_rows({{0}, {5}, {3}}));
}

TEST_CASE_TEMPLATE("a copy of Eigen's matrix takes new values in its order", Matrix,
                   Eigen::SparseMatrix<double>, Eigen::SparseMatrix<double, Eigen::RowMajor>) {
  Matrix matrix = numbered_matrix().sparseView();
  Sparse<double> A = from_eigen(matrix);
  matrix.coeffs() *= 2;
  A.set_values(from_eigen(matrix.coeffs().matrix()));
  CHECK_MATCHES(A, sparse_rows({{8, 0, 2}, {4, 10, 0}, {0, 6, 12}}));
}

TEST_CASE("from_eigen takes unsorted entries, stored or in an expression") {
  const std::array offsets{0, 2, 3};
  const std::array rows{1, 0, 1};
  const std::vector<double> entries{2, 1, 3};
  const Eigen::Map<const Eigen::SparseMatrix<double>> matrix(2, 2, 3, offsets.data(), rows.data(),
                                                             entries.data());
  const Reference expected = sparse_rows({{1, 0}, {2, 3}});
  CHECK_MATCHES(from_eigen(matrix * 2.0), 2 * expected);
  CHECK_MATCHES(assemble(from_eigen(matrix), Vector<double>(entries)), expected);
}

TEST_CASE("from_eigen copies at once, also while a function is traced") {
  Eigen::VectorXd weights = Eigen::VectorXd::Constant(2, 3);
  const Vector<double> x{1, 2};
  const auto add = compile([&](auto y) { return y + from_eigen(weights); }, x);
  weights.setZero();
  CHECK_MATCHES(add(x), column({4, 5}));
}

TEST_CASE("results become Eigen maps that keep their memory, with no copy on the CPU") {
  const Eigen::MatrixXd matrix = numbered_matrix();
  const Sparse<double> A = from_eigen(matrix.sparseView());
  const auto square = to_eigen(A * A);
  const auto full = to_eigen(dense(tril(A)));
  const Vector<double> sums = row_sums(A);
  CHECK(Eigen::MatrixXd(square) == matrix * matrix);
  CHECK(full == Eigen::MatrixXd(matrix.triangularView<Eigen::Lower>()));
  CHECK(to_eigen(sums) == matrix.rowwise().sum());
  CHECK((to_eigen(sums).data() == device_data(sums).get()) ==
        (sums.context().device() == Device::cpu));
  CHECK_ERROR(InputError, "index overflow", to_eigen(Sparse<double>::zeros(1, 5'000'000'000)));
}

}  // namespace
}  // namespace lazysparse::test
