#include <lazysparse/errors.hpp>

#include "runtime/cuda/vendor/spgemm.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

struct Factors {
  std::string name;
  Rows left;
  Rows right;
  Index cols;
};

std::vector<Factors> all_factors() {
  return {
      {"no rows", {}, Rows(3), 2},
      {"no inner size", Rows(3), {}, 2},
      {"no columns", {{0}, {1}}, Rows(2), 0},
      {"no products", {{0}, {0}}, {{}, {1}}, 2},
      {"one entry", {{0}}, {{0}}, 1},
      {"short rows", random_rows(301, 203, 0, 3, 1), random_rows(203, 97, 0, 2, 2), 97},
      {"all cursors of a thread", random_rows(301, 40, 0, 8, 1), random_rows(40, 30, 0, 8, 2), 30},
      {"short and wide", random_rows(30, 40, 0, 8, 3), random_rows(40, wide_size, 0, 4, 4),
       wide_size},
      {"medium rows", random_rows(131, 99, 0, 30, 3), random_rows(99, 311, 0, 30, 4), 311},
      {"more than a warp", random_rows(21, 200, 0, 120, 5), random_rows(200, 77, 0, 5, 6), 77},
      {"long left rows", random_rows(7, 1500, 0, 1400, 7), random_rows(1500, 40, 0, 9, 8), 40},
      {"long right rows", random_rows(5, 6, 1, 4, 9), random_rows(6, 12000, 0, 9000, 1), 12000},
      {"too wide to mark", random_rows(131, 99, 0, 120, 3), random_rows(99, 300'000, 0, 30, 4),
       300'000},
      {"long and too wide to mark", random_rows(7, 1500, 0, 1400, 7),
       random_rows(1500, 300'000, 0, 9, 8), 300'000},
      {"all the marks", random_rows(9, 99, 0, 60, 3),
       random_rows(99, most_marked_columns, 0, 900, 4), most_marked_columns},
      {"several rows a block", random_rows(9000, 50, 0, 10, 3), random_rows(50, 70, 0, 5, 4), 70},
      {"arrow", arrow_rows(700), random_rows(700, 900, 0, 3, 2), 900},
      {"wide", random_rows(30, 300, 0, 200, 3), random_rows(300, wide_size, 0, 4, 4), wide_size}};
}

/// The product's values in the four types, on `pattern`.
std::vector<Numbers> values_on(Bench& bench, const Pattern& pattern, const Pattern& left,
                               const Pattern& right, bool vendor) {
  std::vector<Numbers> results;
  for (const Element element : fields) {
    const SparseRef product{pattern, bench.output(pattern.entries, element)};
    bench->multiply_values(product, bench.matrix(left, element, 1), bench.matrix(right, element, 2),
                           vendor);
    results.push_back(bench.read(product.values));
  }
  return results;
}

template <class Work>
void check_all_factors(Work work) {
  for (const Factors& factors : all_factors()) {
    CAPTURE(factors.name);
    check_against_cpu([&](Bench& bench) {
      return work(bench, *bench.pattern(factors.left, std::ssize(factors.right)),
                  *bench.pattern(factors.right, factors.cols));
    });
  }
}

TEST_CASE("vendor: the pattern of a product" * needs_gpu()) {
  check_all_factors([](Bench& bench, const Pattern& left, const Pattern& right) {
    const Rows measured = bench.read(*bench->multiply({left, right}));
    // Summaries can spare the measuring, and change how threads share a row.
    for (const Pattern* factor : {&left, &right}) factor->summary = bench->inspect(*factor).summary;
    return std::pair(measured, bench.read(*bench->multiply({left, right})));
  });
}

TEST_CASE("vendor: the values of a product" * needs_gpu()) {
  for (const bool vendor : {false, true}) {
    CAPTURE(vendor);
    check_all_factors([&](Bench& bench, const Pattern& left, const Pattern& right) {
      const PatternPtr product = bench->multiply({left, right});
      for (const Pattern* pattern : {&left, product.get()}) {
        pattern->summary = bench->inspect(*pattern).summary;
      }
      return values_on(bench, *product, left, right, vendor);
    });
  }
}

TEST_CASE("vendor: the values of a product from a list of its terms" * needs_gpu()) {
  check_all_factors([](Bench& bench, const Pattern& left, const Pattern& right) {
    std::vector<Numbers> results;
    if (right.is_wide()) return results;
    const PatternPtr product = bench->multiply({left, right});
    const OpaquePtr terms = bench->list_terms(*product, {left}, {right});
    for (const Element element : fields) {
      const ArrayRef values = bench.output(product->entries, element);
      bench->sum_terms(values, *terms, bench.matrix(left, element, 1).values,
                       bench.matrix(right, element, 2).values);
      results.push_back(bench.read(values));
    }
    CHECK((results == values_on(bench, *product, left, right, false)));
    return results;
  });
}

TEST_CASE("vendor: the values of a product on another pattern" * needs_gpu()) {
  for (const Index longest : {2, 60}) {
    CAPTURE(longest);
    check_all_factors([&](Bench& bench, const Pattern& left, const Pattern& right) {
      const Rows wanted = random_rows(left.rows, right.cols, 0, longest, 6);
      return values_on(bench, *bench.pattern(wanted, right.cols), left, right, false);
    });
  }
}

/// 160,000 products, which meet on far fewer entries.
struct CrowdedProduct {
  explicit CrowdedProduct(Bench& bench)
      : left(bench.pattern(random_rows(400, 50, 20, 20, 1), 50)),
        right(bench.pattern(random_rows(50, 30, 20, 20, 2), 30)) {}

  PatternPtr left;
  PatternPtr right;
};

TEST_CASE("vendor: every method of SpGEMM gives the product, cancelled entries included" *
          needs_gpu()) {
  Bench bench = Bench::on_gpu();
  const auto [left, right] = CrowdedProduct(bench);
  const PatternPtr product = bench->multiply({*left, *right});
  const Numbers expected = values_on(bench, *product, *left, *right, false)[1];
  REQUIRE(std::ranges::count(expected, Number{}) > 0);

  Cusparse cusparse({bench.gpu(), *bench.backend.pool});
  const auto methods = spgemm_methods(*left, *right, measure_product(cusparse, *left, *right));
  REQUIRE(methods.size() > 3);
  for (const SpgemmMethod& method : methods) {
    CAPTURE(method.algorithm);
    CAPTURE(method.chunk_fraction);
    const auto result = run_spgemm(cusparse, bench.matrix(*left, Element::f64, 1),
                                   bench.matrix(*right, Element::f64, 2), {method});
    REQUIRE(result);
    CHECK((bench.read(*result->pattern) == bench.read(*product)));
    CHECK((bench.read({result->values.data(), product->entries, Element::f64}) == expected));
  }
}

TEST_CASE("vendor: in SpGEMM, NaN and Inf reach exactly the entries that use them" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  const auto [left, right] = CrowdedProduct(bench);
  const PatternPtr product = bench->multiply({*left, *right});
  Cusparse cusparse({bench.gpu(), *bench.backend.pool});
  const auto methods = spgemm_methods(*left, *right, measure_product(cusparse, *left, *right));
  for (const Element element : fields) {
    const SparseRef a{*left, bench.array(tainted_numbers(left->entries, 1), element)};
    const SparseRef b{*right, bench.array(tainted_numbers(right->entries, 2), element)};
    const ArrayRef ours = bench.output(product->entries, element);
    bench->multiply_values({*product, ours}, a, b, false);
    const Numbers expected = bench.read(ours);
    REQUIRE_FALSE(std::ranges::all_of(expected, is_finite));
    for (const SpgemmMethod& method : methods) {
      CAPTURE(method.algorithm);
      const auto result = run_spgemm(cusparse, a, b, {method});
      REQUIRE(result);
      CHECK((comparable(bench.read({result->values.data(), ours.size, element})) ==
             comparable(expected)));
    }
  }
}

TEST_CASE("vendor: SpGEMM refuses a result whose values cannot fit" * needs_gpu()) {
  constexpr Index limit = 50'000'000;
  Bench bench = Bench::on_gpu({.memory_limit = limit});
  const CrowdedProduct factors(bench);
  const SparseRef left = bench.matrix(*factors.left, Element::f32, 1);
  const SparseRef right = bench.matrix(*factors.right, Element::f32, 2);
  const Index entries = bench->multiply({left.pattern, right.pattern})->entries;

  Cusparse cusparse({bench.gpu(), *bench.backend.pool});
  const auto multiply = [&](Index bytes_an_entry) {
    return run_spgemm(cusparse, left, right, {{CUSPARSE_SPGEMM_ALG1}}, bytes_an_entry);
  };
  CHECK(multiply(limit / entries / 2).has_value());
  const std::string count = "at least " + std::to_string(entries) + " entries";
  CHECK_THROWS_WITH_AS(multiply(limit / entries), doctest::Contains(count.c_str()), OutOfMemory);
}

TEST_CASE("vendor: a product finishes under any limit that holds its result" * needs_gpu()) {
  const auto multiply = [](Bench& bench) {
    const auto [left, right] = CrowdedProduct(bench);
    const PatternPtr pattern = bench->multiply({*left, *right});
    const SparseRef product{*pattern, bench.output(pattern->entries, Element::f32)};
    bench->multiply_values(product, bench.matrix(*left, Element::f32, 1),
                           bench.matrix(*right, Element::f32, 2), true);
    return std::pair(bench.read(*pattern), bench.read(product.values));
  };
  Bench reference = Bench::on_cpu();
  const auto expected = multiply(reference);
  for (Index limit = 200'000; limit < 20'000'000; limit += limit / 2) {
    CAPTURE(limit);
    Bench bench = Bench::on_gpu({.memory_limit = limit, .vendor_only = true});
    CHECK((multiply(bench) == expected));
  }
}

TEST_CASE("vendor: a product that cannot fit is refused from its count" * needs_gpu()) {
  Bench bench = Bench::on_gpu({.memory_limit = 50'000'000});
  const PatternPtr arrow = bench.pattern(arrow_rows(100'000), 100'000);
  CHECK_THROWS_WITH_AS(bench->multiply({*arrow, *arrow}),
                       doctest::Contains("at least 10000000000 entries"), OutOfMemory);
  // Here no single row gives the size away.
  const PatternPtr scattered = bench.pattern(random_rows(8000, 8000, 60, 60, 1), 8000);
  CHECK_THROWS_AS(bench->multiply({*scattered, *scattered}), OutOfMemory);

  Statistics statistics;
  bench.backend.pool->count(statistics);
  CHECK(statistics.peak_bytes < 10'000'000);
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
