// What the back end takes for granted about the vendors' libraries, though no manual promises it.
#include <lazysparse/errors.hpp>

#include "runtime/cuda/factors/csrchol.hpp"
#include "runtime/cuda/rows/captured_graph.hpp"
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

/// Records `apply(x, b)` as a graph, and then gives the same descriptors other arrays.
template <class Apply>
void check_graph_keeps_its_arrays(Bench& bench, Index size, const Apply& apply) {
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
  apply(other, input(2));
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
  check_graph_keeps_its_arrays(
      bench, size, [&](ArrayRef y, ArrayRef x) { bench->spmv(y, *prepared, matrix, x); });
  const OpaquePtr analysis = bench->analyse_triangle(matrix, true, 1);
  check_graph_keeps_its_arrays(
      bench, size, [&](ArrayRef x, ArrayRef b) { bench->solve_triangle(x, *analysis, matrix, b); });
}

TEST_CASE("gtsv2 takes a block that is aligned only to its items" * needs_gpu()) {
  constexpr Index columns = 3;
  Bench bench = Bench::on_gpu();
  for (const Index size : {5, 2049, 70'001}) {
    Numbers bands = whole_numbers(3 * size, 1);
    for (Index row = 0; row < size; ++row) bands[size + row] += 30;
    bands.front() = bands.back() = 0;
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
