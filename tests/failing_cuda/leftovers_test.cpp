// No result may depend on what earlier kernels left in shared memory, as those of cusparseSpMV on
// CSR and of cusparseCsr2cscEx2 do. `--rand-seed` gives other matrices.
#include "tests/failing_cuda/leftovers.hpp"

#include <random>

#include "runtime/cuda/vendor/spgemm.hpp"
#include "tests/failing_cuda/sabotage.hpp"
#include "tests/internal/cuda/vendor_bench.hpp"

namespace lazysparse::detail::cuda::vendor_test {
namespace {

using lazysparse::test::Leftovers;
using lazysparse::test::sabotage;

constexpr int trials = 60;

/// A square matrix. Sizes and row lengths are often round, since kernels slip at the end of a tile.
struct Trial {
  explicit Trial(std::mt19937& random)
      : seed(static_cast<unsigned>(random())), element(fields[random() % fields.size()]) {
    const auto below = [&](Index end) { return static_cast<Index>(random() % end); };
    const Index scale = Index{4} << below(5);
    size = below(3) == 0 ? 3 + below(32 * scale) : 32 * (1 + below(scale));
    const Index longest = below(2) == 0 ? Index{1} << below(6) : 1 + below(12);
    rows = random_rows(size, size, below(3) == 0 ? longest : below(2), longest, seed);
    if (below(8) == 0) rows[below(size)] = arrow_rows(size).front();
  }

  [[nodiscard]] PatternPtr pattern(Bench& bench) const { return bench.pattern(rows, size); }
  [[nodiscard]] ArrayRef dense(Bench& bench, Index columns) const {
    return bench.array(whole_numbers(size * columns, seed), element);
  }
  [[nodiscard]] Index one_of(std::initializer_list<Index> choices) const {
    return choices.begin()[seed % choices.size()];
  }

  /// Numbers that pass for NaN, flags, rows, places in a tile, offsets and the end of the entries.
  [[nodiscard]] std::vector<Leftovers> leftovers() const {
    unsigned entries = 0;
    for (const auto& row : rows) entries += static_cast<unsigned>(row.size());
    const auto end = static_cast<int>(entries);
    return {{-1},
            {0, 2, seed},
            {0, static_cast<unsigned>(size) + 4, seed},
            {0, 1100, seed},
            {0, entries + 1, seed},
            {end - 8, 16, seed},
            {end + 1}};
  }

  unsigned seed;
  Element element;
  Index size;
  Rows rows;
};

class LeftoversScope {
 public:
  LeftoversScope(const Bench& bench, Leftovers leftovers) {
    sabotage.before_work = [this, leftovers, stream = bench.gpu().stream()] {
      ++calls;
      leave_in_shared_memory(leftovers, stream);
    };
  }
  LeftoversScope(const LeftoversScope&) = delete;
  LeftoversScope& operator=(const LeftoversScope&) = delete;
  ~LeftoversScope() { sabotage.before_work = nullptr; }

  int calls = 0;
};

/// `work` takes a Bench and a Trial, and must give the CPU's result whatever is left over.
template <class Work>
void check_with_leftovers(Work work, void (*adapt)(Trial&) = nullptr) {
  std::mt19937 random(doctest::getContextOptions()->rand_seed);
  for (const bool vendor_only : {false, true}) {
    Bench bench = Bench::on_gpu({.vendor_only = vendor_only});
    for (int number = 0; number < trials; ++number) {
      Trial trial(random);
      if (adapt != nullptr) adapt(trial);
      INFO("vendor-only ", vendor_only, ", trial ", number, ", size ", trial.size);
      Bench reference = Bench::on_cpu();
      const auto expected = work(reference, trial);
      for (const Leftovers& leftovers : trial.leftovers()) {
        INFO(leftovers.choices, " numbers from ", leftovers.least);
        LeftoversScope scope(bench, leftovers);
        CHECK((work(bench, trial) == expected));
        CHECK(scope.calls > 0);
      }
    }
  }
}

/// A solution, which equals those that differ by rounding.
struct Rounded {
  bool operator==(const Rounded& expected) const {
    return is_close(items, expected.items, element);
  }

  Numbers items;
  Element element;
};

TEST_CASE("leftovers in shared memory reach the next kernel") {
  Bench bench = Bench::on_gpu();
  for (const int number : {-1, 92, 4096}) {
    leave_in_shared_memory(Leftovers{number}, bench.gpu().stream());
    CHECK(lazysparse::test::left_in_shared_memory(bench.gpu().stream()) == number);
  }
}

TEST_CASE("leftovers in shared memory: a product with a vector") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const PatternPtr pattern = trial.pattern(bench);
    const auto product = [&](const OpaquePtr& state) {
      const ArrayRef y = bench.output(trial.size, trial.element);
      bench->spmv(y, *state, bench.matrix(*pattern, trial.element, 1), trial.dense(bench, 1));
      return bench.read(y);
    };
    return std::array{product(bench->prepare_spmv(*pattern, trial.element)),
                      product(bench->prepare_spmv_with_popular_columns(*pattern, trial.element))};
  });
}

TEST_CASE("leftovers in shared memory: a product with columns") {
  // cusparseSpMM takes 64 columns at a time, and runs SpMV if it is given one.
  for (const Index columns : {1, 2, 3, 6, 65}) {
    CAPTURE(columns);
    check_with_leftovers([&](Bench& bench, const Trial& trial) {
      const PatternPtr pattern = trial.pattern(bench);
      const ArrayRef y = bench.output(trial.size * columns, trial.element);
      bench->spmm(y, bench.matrix(*pattern, trial.element, 1), trial.dense(bench, columns), columns,
                  true);
      return bench.read(y);
    });
  }
}

TEST_CASE("leftovers in shared memory: a transpose") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const PatternPtr pattern = trial.pattern(bench);
    const auto by_sorting = bench.read(bench->transpose(*pattern));
    pattern->summary = bench->inspect(*pattern).summary;  // with which it may count instead
    return std::pair(by_sorting, bench.read(bench->transpose(*pattern)));
  });
}

TEST_CASE("leftovers in shared memory: a sum") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const PatternPtr reversed = bench.pattern({trial.rows.rbegin(), trial.rows.rend()}, trial.size);
    return bench.read(*bench->unite(*trial.pattern(bench), *reversed));
  });
}

TEST_CASE("leftovers in shared memory: a sort") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    std::vector<Index> rows;
    std::vector<Index> columns;
    cpu::test::for_each_entry(trial.rows, [&](Index row, Index column, Index /*entry*/) {
      rows.push_back(column);
      columns.push_back(row / 2);
    });
    return bench.read(bench->compress(trial.size, trial.size, bench.indices(rows, Element::i32),
                                      bench.indices(columns, Element::i32)));
  });
}

TEST_CASE("leftovers in shared memory: a product of matrices") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const PatternPtr left = trial.pattern(bench);
    const PatternPtr right = bench.pattern(random_rows(trial.size, 500, 0, 4, trial.seed), 500);
    const PatternPtr pattern = bench->multiply({*left, *right});
    const SparseRef product{*pattern, bench.output(pattern->entries, trial.element)};
    bench->multiply_values(product, bench.matrix(*left, trial.element, 1),
                           bench.matrix(*right, trial.element, 2), true);
    return std::pair(bench.read(*pattern), bench.read(product.values));
  });
}

void add_diagonal(Trial& trial) { trial.rows = with_diagonal(trial.rows); }

TEST_CASE("leftovers in shared memory: the methods of SpGEMM that need less memory") {
  check_with_leftovers(
      [](Bench& bench, const Trial& trial) {
        const PatternPtr left = trial.pattern(bench);
        const PatternPtr right = bench.pattern(random_rows(trial.size, 500, 4, 4, trial.seed), 500);
        const SparseRef a = bench.matrix(*left, trial.element, 1);
        const SparseRef b = bench.matrix(*right, trial.element, 2);
        if (!bench.backend.queue->target().is_gpu()) {
          const PatternPtr pattern = bench->multiply({*left, *right});
          const SparseRef product{*pattern, bench.output(pattern->entries, trial.element)};
          bench->multiply_values(product, a, b, false);
          return std::pair(bench.read(*pattern), bench.read(product.values));
        }
        Cusparse cusparse({bench.gpu(), *bench.backend.pool});
        const auto methods =
            spgemm_methods(*left, *right, measure_product(cusparse, *left, *right));
        const auto result =
            run_spgemm(cusparse, a, b, {methods[1 + trial.seed % (methods.size() - 1)]});
        REQUIRE(result);
        return std::pair(
            bench.read(*result->pattern),
            bench.read({result->values.data(), result->pattern->entries, trial.element}));
      },
      add_diagonal);
}

bool is_lower(const Trial& trial) { return trial.seed % 2 == 0; }

/// Rows keep their lengths as far as the triangle has room.
void make_triangular(Trial& trial) {
  for (Index row = 0; row < trial.size; ++row) {
    const Index room = is_lower(trial) ? row : trial.size - 1 - row;
    const Index others = std::clamp<Index>(std::ssize(trial.rows[row]) - 1, 0, room);
    std::vector<Index> columns =
        random_rows(1, room, others, others, trial.seed + static_cast<unsigned>(row)).front();
    for (Index& column : columns) column += is_lower(trial) ? 0 : row + 1;
    trial.rows[row] = columns;
  }
  add_diagonal(trial);
}

TEST_CASE("leftovers in shared memory: a triangular solve") {
  const auto solve = [](Bench& bench, const Trial& trial) {
    const Index columns = trial.one_of({1, 1, 2, 9, 33});
    const PatternPtr pattern = trial.pattern(bench);
    const SparseRef matrix{*pattern,
                           bench.array(with_heavy_diagonal(trial.rows, 200), trial.element)};
    const ArrayRef x = bench.output(trial.size * columns, trial.element);
    bench->solve_triangle(x, *bench->analyse_triangle(matrix, is_lower(trial), columns), matrix,
                          trial.dense(bench, columns));
    return Rounded{bench.read(x), trial.element};
  };
  check_with_leftovers(solve, make_triangular);
}

TEST_CASE("leftovers in shared memory: a tridiagonal solve") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const ArrayRef bands = bench.array(dominant_bands(trial.size), trial.element);
    const ArrayRef b = trial.dense(bench, trial.one_of({1, 2, 9}));
    const ArrayRef x = bench.output(b.size, trial.element);
    bench->solve_tridiagonal(x, *bench->factor_tridiagonal(bands), b);
    return Rounded{bench.read(x), trial.element};
  });
}

TEST_CASE("leftovers in shared memory: a dense product") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const Index few = trial.one_of({1, 2, 7, 16, 33});
    const Index others = trial.one_of({1, 5, 32});
    const GemmShape shape = trial.seed % 2 == 0 ? GemmShape{trial.size, others, few}
                                                : GemmShape{few, others, trial.size, true};
    const ArrayRef result = bench.output(shape.rows * shape.cols, trial.element);
    bench->gemm(result, trial.dense(bench, few),
                bench.array(whole_numbers(shape.inner * others, 2), trial.element), shape);
    return bench.read(result);
  });
}

Index dense_size(const Trial& trial) { return 1 + (trial.size - 1) % 128; }

Rounded dense_solution(Bench& bench, const Trial& trial, const DenseFactors& factors) {
  REQUIRE_FALSE(factors.singular);
  const Index columns = trial.one_of({1, 3, 17});
  const ArrayRef x = bench.output(dense_size(trial) * columns, trial.element);
  bench.backend.factors->solve_dense(x, factors,
                                     bench.array(whole_numbers(x.size, 1), trial.element), columns);
  return {bench.read(x), trial.element};
}

TEST_CASE("leftovers in shared memory: a dense solve by LU") {
  check_with_leftovers([](Bench& bench, const Trial& trial) {
    const Index size = dense_size(trial);
    const ArrayRef matrix = bench.array(shifted_blocks(size, 1), trial.element);
    return dense_solution(bench, trial, *bench.backend.factors->factor_dense(matrix, size));
  });
}

TEST_CASE("leftovers in shared memory: a dense solve by Cholesky") {
  const auto solve = [](Bench& bench, const Trial& trial) {
    const Index size = dense_size(trial);
    // Only the lower triangle is read, so a heavy diagonal makes it definite.
    Numbers entries = whole_numbers(size * size, trial.seed);
    for (Index k = 0; k < size; ++k) entries[k * size + k] = 16.0 * static_cast<double>(size);
    const ArrayRef matrix = bench.array(entries, trial.element);
    return dense_solution(bench, trial, *bench.backend.factors->factor_definite(matrix, size));
  };
  check_with_leftovers(solve, [](Trial& trial) {
    trial.element = is_complex_element(trial.element) ? Element::c128 : Element::f64;
  });
}

}  // namespace
}  // namespace lazysparse::detail::cuda::vendor_test
