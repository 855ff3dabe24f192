// The public matrices in LAZYSPARSE_TEST_DATA. Cases that read them belong to the suite "data".
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lazysparse::test {

/// Empty if LAZYSPARSE_TEST_DATA is not set.
std::filesystem::path data_folder();

/// A row of expected.tsv: SciPy's values, with x[i] = 1 + (i mod 7) / 7 and
/// y[i] = 1 + (i mod 5) / 5. An invalid file has only `file` and `kind`.
struct Expected {
  /// Relative to data_folder(), such as "matrices/ash958.mtx".
  std::string file;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nnz = 0;
  /// real, complex, integer or pattern.
  std::string field;
  /// invalid, rectangular, singular, spd, hpd, sym-indefinite or unsymmetric.
  std::string kind;
  std::optional<double> cond2;
  /// norm(A * x), norm(transpose(A) * y) and norm(transpose(A) * A).
  double norm_ax = 0;
  double norm_aty = 0;
  double fro_ata = 0;
  /// norm(solve(A, y)) and norm(lstsq(A, y)), where A has full rank.
  std::optional<double> norm_solve;
  std::optional<double> norm_lstsq;
};

/// Throws if the table is missing, empty or malformed.
std::vector<Expected> read_expected();

}  // namespace lazysparse::test
