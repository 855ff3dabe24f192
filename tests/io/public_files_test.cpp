#include <map>

#include <cmath>
#include <lazysparse/errors.hpp>
#include <lazysparse/matrix_market.hpp>

#include "tests/support/data.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

using Wide = std::complex<long double>;

doctest::Approx length_of(const std::vector<Wide>& vector) {
  long double squares = 0;
  for (const Wide& entry : vector) squares += std::norm(entry);
  return doctest::Approx(static_cast<double>(std::sqrt(squares))).epsilon(1e-12);
}

/// On the host, so that only the reader is under test.
template <class T>
void check_against(const Expected& expected) {
  const auto A = read_sparse<T>(data_folder() / expected.file);
  REQUIRE(A.rows() == expected.rows);
  REQUIRE(A.cols() == expected.cols);
  CHECK(A.nnz() == expected.nnz);

  const Csr<T> csr = A.to_csr();
  std::vector<Wide> ax(expected.rows);
  std::vector<Wide> aty(expected.cols);
  for (std::int64_t i = 0; i < expected.rows; ++i) {
    for (std::int64_t k = csr.offsets[i]; k < csr.offsets[i + 1]; ++k) {
      const std::int64_t j = csr.columns[k];
      ax[i] += Wide(csr.values[k]) * (1 + static_cast<long double>(j % 7) / 7);
      aty[j] += Wide(csr.values[k]) * (1 + static_cast<long double>(i % 5) / 5);
    }
  }
  CHECK(expected.norm_ax == length_of(ax));
  CHECK(expected.norm_aty == length_of(aty));
}

TEST_CASE("every public file reads as in SciPy, or is refused with its line" *
          doctest::test_suite("data")) {
  const std::map<std::string, std::string> causes{
      {"formats/bad_missing_data.mtx", "truncated"},
      {"formats/invalid_bad_banner.mtx", "banner"},
      {"formats/invalid_bad_symmetry.mtx", "symmetry"},
      {"formats/invalid_indices_out_of_range_1.mtx", "out of range"},
      {"formats/invalid_matrix_coord_too_long.mtx", "follows the last"},
      {"formats/invalid_truncated_header_1.mtx", "no size line"}};
  for (const Expected& expected : read_expected()) {
    CAPTURE(expected.file);
    if (expected.kind == "invalid") {
      const auto read = [&] { return read_sparse<double>(data_folder() / expected.file); };
      CHECK(contains(message_of<InputError>(read), expected.file + ", line "));
      CHECK(contains(message_of<InputError>(read), causes.at(expected.file)));
    } else if (expected.field == "complex") {
      check_against<std::complex<double>>(expected);
    } else {
      check_against<double>(expected);
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
