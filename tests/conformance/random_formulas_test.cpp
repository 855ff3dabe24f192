// Seeded random formulas, which meet rewrites in combinations that nobody thought of. Each is built
// on the library's types and on references side by side, and compared exactly.
#include <fmt/format.h>

#include <array>
#include <map>

#include "tests/conformance/checks.hpp"
#include "tests/conformance/generator.hpp"
#include "tests/support/environment.hpp"

namespace lazysparse::test {
namespace {

template <class Expr>
struct Formula {
  Expr library;
  Reference reference;
  std::string text;
};

template <class Operation, class... Expr>
auto combine(const char* spelling, Operation operation, const Formula<Expr>&... operands) {
  return Formula<decltype(operation(operands.library...))>{
      operation(operands.library...), operation(operands.reference...),
      fmt::format(fmt::runtime(spelling), operands.text...)};
}

// The spelling has a {} for each operand. Operands are drawn in order, since they stand in braces.
#define DRAW(spelling, operation, ...)                                                     \
  std::apply([&](const auto&... drawn) { return combine(spelling, operation, drawn...); }, \
             std::tuple{__VA_ARGS__})
#define OF_ONE(...) [&](const auto& a) { return __VA_ARGS__; }
#define OF_TWO(...) [&](const auto& a, const auto& b) { return __VA_ARGS__; }

/// Recursive. With four levels, no entry comes near 2^53.
template <class T>
class Composer {
 public:
  explicit Composer(std::uint64_t seed) : random_(seed, is_complex<T>) {}

  Index size() { return std::array<Index, 8>{0, 1, 2, 3, 3, 3, 4, 4}[random_.below(8)]; }

  Formula<SparseExpr<T>> sparse_matrix(Index m, Index n, int depth) {
    return shared(sparse_, m, n, [&] { return new_sparse(m, n, depth - 1); });
  }
  Formula<DenseExpr<T>> dense_matrix(Index m, Index n, int depth) {
    return shared(dense_, m, n, [&] { return new_dense(m, n, depth - 1); });
  }
  Formula<VectorExpr<T>> vector(Index m, int depth) {
    return shared(vectors_, m, 1, [&] { return new_vector(m, depth - 1); });
  }

  Formula<ScalarExpr<T>> scalar(int depth) {
    const int d = depth - 1;
    const Index k = size();
    switch (d < 0 ? -1 : random_.below(6)) {
      case 0: return DRAW("dot({}, {})", OF_TWO(dot(a, b)), vector(k, d), vector(k, d));
      case 1: return DRAW("trace({})", OF_ONE(trace(a)), sparse_matrix(k, k, d));
      case 2: return DRAW("sum({})", OF_ONE(sum(a)), sparse_matrix(k, k / 2, d));
      case 3: return DRAW("({} - {})", std::minus(), scalar(d), scalar(d));
      default: break;
    }
    const Complex value = random_.entry();
    return {narrow<T>(value), value, "s"};
  }

 private:
  template <class Expr>
  using Earlier = std::map<std::pair<Index, Index>, Formula<Expr>>;

  /// Sometimes the latest formula of that shape, so that graphs are not all trees.
  template <class Expr, class Make>
  Formula<Expr> shared(Earlier<Expr>& earlier, Index m, Index n, const Make& make) {
    const auto found = earlier.find({m, n});
    if (found != earlier.end() && random_.below(3) == 0) return found->second;
    Formula<Expr> formula = make();
    if (norm_inf(formula.reference).at(0).real() < 100) earlier.insert_or_assign({m, n}, formula);
    return formula;
  }

  Formula<SparseExpr<T>> new_sparse(Index m, Index n, int d) {
    const Index k = size();
    const Index offset = k - 2;
    const auto same = [&] { return sparse_matrix(m, n, d); };
    switch (d < 0 ? -1 : random_.below(20)) {
      case 0: return DRAW("({} + {})", std::plus(), same(), same());
      case 1: return DRAW("({} - {})", std::minus(), same(), same());
      case 2: return DRAW("({} * {})", std::multiplies(), scalar(d), same());
      case 3: return DRAW("transpose({})", OF_ONE(transpose(a)), sparse_matrix(n, m, d));
      case 4: return DRAW("adjoint({})", OF_ONE(adjoint(a)), sparse_matrix(n, m, d));
      case 5: return DRAW("hadamard({}, {})", OF_TWO(hadamard(a, b)), same(), same());
      case 6: return DRAW("tril({}, k)", OF_ONE(tril(a, offset)), same());
      case 7: return DRAW("masked({}, {})", OF_TWO(masked(a, b)), same(), same());
      case 8: return DRAW("masked({}, {})", OF_TWO(masked(a, b)), dense_matrix(m, n, d), same());
      case 9: return DRAW("(diag({}) * {})", OF_TWO(diag(a) * b), vector(m, d), same());
      case 10: return DRAW("({} * diag({}))", OF_TWO(a * diag(b)), same(), vector(n, d));
      case 11:
        return DRAW("slice({})", OF_ONE(slice(a, {k, m + k}, {0, 2 * n, 2})),
                    sparse_matrix(m + k, 2 * n, d));
      case 12:
        return DRAW("hstack({}, {})", OF_TWO(hstack(a, b)), sparse_matrix(m, n / 2, d),
                    sparse_matrix(m, n - n / 2, d));
      case 15:
        return DRAW("vstack({}, {})", OF_TWO(vstack(a, b)), sparse_matrix(m / 2, n, d),
                    sparse_matrix(m - m / 2, n, d));
      case 16: {
        const Index across = m % 2 == 0 ? 2 : 1;
        return DRAW("kron({}, {})", OF_TWO(kron(a, b)), sparse_matrix(across, 1, d),
                    sparse_matrix(m / across, n, d));
      }
      case 17: return DRAW("({} / 2)", OF_ONE(a / 2.0), same());
      case 18:
        if (m != n) break;
        return {identity<T>(m), diag(tabulate(m, [](Index) { return 1.0; })), "I"};
      case 13:
      case 14:
        return DRAW("({} * {})", std::multiplies(), sparse_matrix(m, k, d), sparse_matrix(k, n, d));
      default: break;
    }
    const Reference a = random_.sparse(m, n, 50);
    return {to_sparse<T>(a), a, fmt::format("S{}x{}", m, n)};
  }

  Formula<DenseExpr<T>> new_dense(Index m, Index n, int d) {
    const Index k = size();
    const auto same = [&] { return dense_matrix(m, n, d); };
    switch (d < 0 ? -1 : random_.below(9)) {
      case 0: return DRAW("({} - {})", std::minus(), same(), sparse_matrix(m, n, d));
      case 1: return DRAW("({} + {})", std::plus(), same(), scalar(d));
      case 2: return DRAW("({} * {})", std::multiplies(), same(), scalar(d));
      case 3: return DRAW("adjoint({})", OF_ONE(adjoint(a)), dense_matrix(n, m, d));
      case 4: return DRAW("dense({})", OF_ONE(dense(a)), sparse_matrix(m, n, d));
      case 5:
        return DRAW("({} * {})", std::multiplies(), sparse_matrix(m, k, d), dense_matrix(k, n, d));
      case 6:
        return DRAW("({} * {})", std::multiplies(), dense_matrix(m, k, d), sparse_matrix(k, n, d));
      case 7:
        return DRAW("({} * {})", std::multiplies(), dense_matrix(m, k, d), dense_matrix(k, n, d));
      default: break;
    }
    const Reference a = random_.dense(m, n);
    return {to_dense<T>(a), a, fmt::format("D{}x{}", m, n)};
  }

  Formula<VectorExpr<T>> new_vector(Index m, int d) {
    const Index k = size();
    switch (d < 0 ? -1 : random_.below(10)) {
      case 0: return DRAW("({} - conj({}))", OF_TWO(a - conj(b)), vector(m, d), vector(m, d));
      case 1: return DRAW("({} * {})", std::multiplies(), scalar(d), vector(m, d));
      case 2: return DRAW("({} * {})", std::multiplies(), dense_matrix(m, k, d), vector(k, d));
      case 3: return DRAW("diagonal({}, k)", OF_ONE(diagonal(a, k)), sparse_matrix(m, m + k, d));
      case 4: return DRAW("diagonal({}, -k)", OF_ONE(diagonal(a, -k)), dense_matrix(m + k, m, d));
      case 5: return DRAW("col_sums({})", OF_ONE(col_sums(a)), sparse_matrix(k, m, d));
      case 6:
      case 7:
      case 8: return DRAW("({} * {})", std::multiplies(), sparse_matrix(m, k, d), vector(k, d));
      default: break;
    }
    const Reference x = random_.vector(m);
    return {to_vector<T>(x), x, fmt::format("x{}", m)};
  }

  Generator random_;
  Earlier<SparseExpr<T>> sparse_;
  Earlier<DenseExpr<T>> dense_;
  Earlier<VectorExpr<T>> vectors_;
};

template <class T>
void check_formulas(std::uint64_t seed, int depth) {
  CAPTURE(seed);
  const auto check = [](const auto& formula) {
    INFO(formula.text);
    CHECK_NOTHROW(CHECK_MATCHES(formula.library, formula.reference));
  };
  Composer<T> composer(seed);
  const Index m = composer.size();
  const Index n = composer.size();
  check(composer.sparse_matrix(m, n, depth));
  check(composer.dense_matrix(m, n, depth));
  check(composer.vector(m, depth));
  check(composer.scalar(depth));
}

TEST_CASE_TEMPLATE("random formulas match plain dense arithmetic", T, ALL_TYPES) {
  // Single precision is exact only for shallow formulas.
  constexpr bool is_shallow = std::is_same_v<Real<T>, float>;
  constexpr int depth = is_shallow ? 2 : 4;
  const std::uint64_t seeds =
      (environment("LAZYSPARSE_DEVICE").starts_with("cuda") ? 1000 : 250) / (is_shallow ? 5 : 1);
  // In parts, so that memcheck, which slows with every cached array, can give each a process.
  constexpr std::uint64_t part = 50;
  for (std::uint64_t first = 0; first < seeds; first += part) {
    SUBCASE(fmt::format("from seed {}", first).c_str()) {
      for (std::uint64_t seed = first; seed < first + part; ++seed) check_formulas<T>(seed, depth);
    }
  }
}

}  // namespace
}  // namespace lazysparse::test
