// What the back end takes for granted about the vendors' libraries, though no manual promises it.
#include <lazysparse/errors.hpp>
#include <set>

#include "runtime/cuda/factors/csrchol.hpp"
#include "runtime/cuda/rows/captured_graph.hpp"
#include "runtime/cuda/vendor/spgemm.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

TEST_CASE("the cuSPARSE of CUDA 12 is refused, and that of the build is not") {
  CHECK_NOTHROW(static_cast<void>(Cusparse::library()));
  CHECK_THROWS_WITH_AS(CusparseApi::check_version(SharedLibrary(OLD_CUSPARSE)),
                       doctest::Contains("cuSPARSE 12.3 was loaded"), DeviceError);
}

/// Queues `from` into `to` behind milliseconds of other work: a reader on another stream is early.
void copy_late(Bench& bench, ArrayRef to, ArrayRef from) {
  const Resources on{bench.gpu(), *bench.backend.pool};
  const Buffer ballast = on.workspace(std::size_t{1} << 28);
  for (int pass = 0; pass < 100; ++pass) on.fill(ballast.data(), pass, ballast.bytes());
  on.gpu.copy(to.data, from.data, from.bytes());
}

TEST_CASE(
    "csrchol keeps to its stream, keeps nothing in its workspace, and takes unaligned columns" *
    needs_gpu()) {
  constexpr Index size = 1001;  // odd, so that the second column is not aligned to 16 bytes
  constexpr Index columns = 2;
  const Numbers solution = whole_numbers(size * columns, 1);
  Rows rows(size);
  Numbers entries;
  Numbers load(size * columns);
  for (Index i = 0; i < size; ++i) {
    for (const Index j : {i - 30, i - 1, i, i + 1, i + 30}) {
      if (j < 0 || j >= size) continue;
      rows[i].push_back(j);
      entries.emplace_back(i == j ? 5 : -1);
      for (const Index first : {Index{0}, size})
        load[first + i] += entries.back() * solution[first + j];
    }
  }

  for (const Element element : {Element::f64, Element::c128}) {
    Bench bench = Bench::on_gpu();
    Libraries libraries(std::dynamic_pointer_cast<Gpu>(bench.backend.queue), bench.backend.pool);
    const auto csrchol = make_csrchol_factoriser(libraries);
    if (!csrchol) return;  // the toolkit has dropped it
    const PatternPtr pattern = bench.pattern(rows, size);
    const ArrayRef true_entries = bench.array(entries, element);
    const ArrayRef true_load = bench.array(load, element);
    const SparseRef matrix{*pattern, bench.output(pattern->entries, element)};
    const ArrayRef b = bench.output(size * columns, element);
    const ArrayRef x = bench.output(size * columns, element);

    const auto analysis = csrchol->analyse(matrix, Elimination::cholesky);
    copy_late(bench, matrix.values, true_entries);
    const auto factors = csrchol->factor(*analysis, matrix, 0);
    {
      // The pool gives the lowest idle block of a size, as it did for the factorisation.
      const Buffer workspace =
          libraries.on.workspace(static_cast<std::size_t>(analysis->scratch_bytes));
      libraries.on.fill(workspace.data(), 0xff, workspace.bytes());
    }
    copy_late(bench, b, true_load);
    csrchol->solve(x, *factors, b, columns);
    CHECK(is_close(bench.read(x), bench.read(bench.array(solution, element)), element));
  }
}

/// Leaves the pool with idle blocks of this size alone, all full of NaN. Gives their addresses.
std::set<const void*> spoil_idle_blocks(Bench& bench, Index bytes, int count) {
  const Resources on{bench.gpu(), *bench.backend.pool};
  on.pool.release_idle();
  std::vector<Buffer> blocks(count);
  std::set<const void*> addresses;
  for (Buffer& block : blocks) {
    block = on.pool.allocate(bytes);
    on.fill(block.data(), 0xff, block.bytes());
    addresses.insert(block.data());
  }
  return addresses;
}

TEST_CASE("SpMM by rows ignores NaN in the block that takes its result" * needs_gpu()) {
  constexpr Index size = 1001;
  Bench bench = Bench::on_gpu({.vendor_only = true});
  const PatternPtr pattern = bench.pattern(random_rows(size, size, 0, 700, 1), size);
  for (const Element element : fields) {
    for (const Index columns : {4, 19, 32}) {
      CAPTURE(columns);
      const SparseRef matrix = bench.matrix(*pattern, element, 1);
      const ArrayRef x = bench.array(whole_numbers(size * columns, 2), element);
      const ArrayRef expected = bench.output(x.size, element);
      const ArrayRef y = bench.output(x.size, element);
      bench->spmm(expected, matrix, x, columns, false);
      spoil_idle_blocks(bench, x.bytes(), 2);
      bench->spmm(y, matrix, x, columns, true);
      CHECK((bench.read(y) == bench.read(expected)));

      // The copies of x and y by rows did take those two blocks.
      const std::array used{Array(*bench.backend.pool, element, x.size),
                            Array(*bench.backend.pool, element, x.size)};
      for (const Array& copy : used) CHECK(std::ranges::all_of(bench.read(copy.items), is_finite));
    }
  }
}

TEST_CASE("SpGEMM ignores NaN in the block that takes its values" * needs_gpu()) {
  Bench bench = Bench::on_gpu();
  const PatternPtr pattern = bench.pattern(random_rows(301, 301, 0, 30, 1), 301);
  const PatternPtr product = bench->multiply({*pattern, *pattern});
  Cusparse cusparse({bench.gpu(), *bench.backend.pool});
  const ProductWork work = measure_product(cusparse, *pattern, *pattern);
  for (const Element element : fields) {
    const SparseRef matrix = bench.matrix(*pattern, element, 1);
    const ArrayRef expected = bench.output(product->entries, element);
    bench->multiply_values({*product, expected}, matrix, matrix, false);
    for (const SpgemmMethod& method : spgemm_methods(*pattern, *pattern, work)) {
      CAPTURE(method.algorithm);
      const std::set<const void*> spoilt = spoil_idle_blocks(bench, expected.bytes(), 8);
      const auto result = run_spgemm(cusparse, matrix, matrix, {method});
      REQUIRE(result);
      CHECK(spoilt.contains(result->values.data()));
      CHECK((bench.read({result->values.data(), expected.size, element}) == bench.read(expected)));
    }
  }
}

/// Records `apply(x, b)` as a graph. Then `apply_other` gives the same descriptors other arrays.
void check_graph_keeps_its_arrays(Bench& bench, Index size, const auto& apply,
                                  const auto& apply_other) {
  const auto input = [&](unsigned seed) {
    return bench.array(whole_numbers(size, seed), Element::f64);
  };
  const auto output = [&] { return bench.output(size, Element::f64); };
  const ArrayRef b = input(1);
  const ArrayRef expected = output();
  apply(expected, b);
  const ArrayRef x = output();
  const auto graph = CapturedGraph::capture(bench.gpu().stream(), [&] { apply(x, b); });
  REQUIRE(graph != nullptr);

  const ArrayRef other = output();
  apply_other(other, input(2));
  const Numbers other_before = bench.read(other);
  graph->launch(bench.gpu());
  CHECK(is_close(bench.read(x), bench.read(expected), Element::f64));
  CHECK((bench.read(other) == other_before));
}

TEST_CASE("a graph with SpMV or SpSV keeps its arrays when the descriptors get others" *
          needs_gpu()) {
  constexpr Index size = 701;
  Bench bench = Bench::on_gpu({.vendor_only = true});
  const PatternPtr pattern = bench.pattern(arrow_rows(size), size);
  const SparseRef matrix{*pattern, bench.array(Numbers(pattern->entries, 2), Element::f64)};

  const OpaquePtr prepared = bench->prepare_spmv(*pattern, Element::f64);
  const auto product_with = [&](SparseRef factor) {
    return [&, factor](ArrayRef y, ArrayRef x) { bench->spmv(y, *prepared, factor, x); };
  };
  check_graph_keeps_its_arrays(bench, size, product_with(matrix),
                               product_with(bench.matrix(*pattern, Element::f64, 3)));
  const OpaquePtr analysis = bench->analyse_triangle(matrix, true, 1);
  const auto solve = [&](ArrayRef x, ArrayRef b) {
    bench->solve_triangle(x, *analysis, matrix, b);
  };
  check_graph_keeps_its_arrays(bench, size, solve, solve);
}

TEST_CASE("gtsv2 takes a block that is aligned only to its items" * needs_gpu()) {
  constexpr Index columns = 3;
  Bench bench = Bench::on_gpu();
  for (const Index size : {5, 2049, 70'001}) {
    const Numbers bands = dominant_bands(size);
    for (const Element element : fields) {
      const OpaquePtr factors = bench->factor_tridiagonal(bench.array(bands, element));
      const ArrayRef b = bench.array(whole_numbers(size * columns, 2), element);
      const ArrayRef aligned = bench.output(b.size, element);
      ArrayRef shifted = bench.output(b.size + 1, element);
      shifted.data = static_cast<std::byte*>(shifted.data) + size_of(element);
      shifted.size = b.size;
      for (const ArrayRef& x : {aligned, shifted}) bench->solve_tridiagonal(x, *factors, b);
      CHECK(is_close(bench.read(shifted), bench.read(aligned), element));
    }
  }
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
