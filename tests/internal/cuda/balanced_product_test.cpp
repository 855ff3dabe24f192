#include "runtime/cuda/values/balanced_product.hpp"

#include <numeric>
#include <random>

#include "compiler/routine_limits.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

Rows rows_of_lengths(const std::vector<Index>& lengths) {
  Rows rows;
  for (const Index length : lengths) {
    std::vector<Index>& row = rows.emplace_back(length);
    std::iota(row.begin(), row.end(), std::ssize(rows) % 7);
  }
  return rows;
}

/// In each type, and with indices of both widths.
void check_lengths(const std::vector<Index>& lengths, Bench& bench) {
  const Rows rows = rows_of_lengths(lengths);
  const Index used_cols = std::ranges::max(lengths) + 7;
  const auto product = [&](Bench& on, const Pattern& pattern, Element element) {
    const ArrayRef y = on.output(pattern.rows, element);
    on->spmv(y, *on->prepare_spmv(pattern, element), on.matrix(pattern, element, 1),
             on.array(whole_numbers(used_cols, 2), element));
    return on.read(y);
  };
  Bench reference = Bench::on_cpu();
  for (const Element element : fields) {
    const Numbers expected = product(reference, *reference.pattern(rows, used_cols), element);
    for (const Index cols : {used_cols, wide_size}) {
      const PatternPtr pattern = bench.pattern(rows, cols);
      CHECK((product(bench, *pattern, element) == expected));
      // A bound on the rows may spare the second launch. Even a wrong one must do no harm.
      pattern->summary.longest_row = longest_uncut_row;
      CHECK((product(bench, *pattern, element) == expected));
    }
  }
}

TEST_CASE("balanced product: rows end before, at and after the end of a run" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  for (const Index round : {Index{32}, Index{128}, Index{256}, longest_uncut_row, Index{1024}}) {
    for (Index length = round - 2; length <= round + 1; ++length) {
      CAPTURE(length);
      check_lengths({length}, bench);
      check_lengths({0, length, length, 0, 0, length, 1}, bench);
      check_lengths(std::vector<Index>(length, 0), bench);
      check_lengths(std::vector<Index>(length, 1), bench);
    }
  }
}

TEST_CASE("balanced product: empty, short and very long rows in any order" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  std::mt19937 random(3);
  for (int trial = 0; trial < 12; ++trial) {
    CAPTURE(trial);
    std::vector<Index> lengths;
    for (int stretch = 0; stretch < 20; ++stretch) {
      const Index longest = Index{1} << random() % 15;
      for (auto count = 1 + random() % (1 + 1000 / longest); count > 0; --count) {
        lengths.push_back(static_cast<Index>(random() % longest));
      }
    }
    check_lengths(lengths, bench);
  }
}

TEST_CASE("balanced product: a vendor-only context takes it for 64-bit indices" * needs_gpu()) {
  Bench bench = Bench::on_gpu({.vendor_only = true});
  check_lengths({3, 0, 700, 1}, bench);
}

TEST_CASE("balanced product: a bound on the rows spares the carries, and changes no bit" *
          needs_gpu()) {
  Bench bench = Bench::on_gpu({.deterministic = true, .vendor_only = true});
  const PatternPtr pattern = bench.pattern(random_rows(300, 900, 0, longest_uncut_row, 1), 900);
  Numbers x = whole_numbers(900, 2);
  for (Number& item : x) item /= 7;
  const auto product = [&](bool has_carries) {
    const OpaquePtr state = bench->prepare_spmv(*pattern, Element::f32);
    CHECK((dynamic_cast<const BalancedRuns&>(*state).carries.bytes() > 0) == has_carries);
    const ArrayRef y = bench.output(300, Element::f32);
    bench->spmv(y, *state, bench.matrix(*pattern, Element::f32, 1), bench.array(x, Element::f32));
    return bench.read(y);
  };
  const Numbers without_bound = product(true);
  pattern->summary = bench->inspect(*pattern).summary;
  CHECK((product(false) == without_bound));
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
