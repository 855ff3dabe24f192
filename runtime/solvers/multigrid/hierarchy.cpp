#include "runtime/solvers/multigrid/hierarchy.hpp"

#include "runtime/solvers/multigrid/coarsening.hpp"
#include "runtime/solvers/notation.hpp"

namespace lazysparse::detail::solvers {
namespace {

/// A level with no more rows is inverted.
constexpr std::int64_t coarsest_size = 80;
/// Smoothing the prolongator may make A * P this many times as large as A. On a mesh it is about 1.
constexpr std::int64_t most_fill = 3;
/// The entries of all levels, over those of the finest.
constexpr std::int64_t most_complexity = 5;
/// For the levels, the transfers, the products between them, and packed copies.
constexpr double copies_of_entries = 8;

/// A level before it is coarsened.
struct Operator {
  Term matrix;
  /// For each row, well above what rounding has left in it.
  Term noise;
};

// Both inverses below take an eigenvalue x to x^2 / (x + noise)^3. That is 1 / x above the noise,
// and next to nothing for a null vector: CG stalls once the magnified part of a load along one
// outweighs the rest.

/// Keeps them definite all the same.
Term least_inverse(const Term& noise) { return 16 * double_epsilon / noise; }

/// Dividing by the sums of magnitudes bounds the eigenvalues by 1, with no estimate to wait for.
Term jacobi_weights(const Term& matrix, const Term& noise) {
  const Term sums = untyped::row_sums(magnitude(matrix));
  const Term inverse = 1.0 / (sums + noise);
  const Term filter = sums * inverse;
  return inverse * filter * filter + least_inverse(noise);
}

Term whole_inverse(const Operator& level) {
  const Term& A = level.matrix;
  const Term noise = diagonal_matrix(level.noise, A);
  const Term X = untyped::inverse_blocks(A + noise, A.rows());
  // X stores every entry, so under its mask nothing is lost and no pattern is made.
  const auto full = [&](const Term& matrix) { return untyped::masked(matrix, X); };
  const Term filter = full(untyped::identity(A.element(), A.rows())) - noise * X;
  return full(full(X * filter) * filter) + full(diagonal_matrix(least_inverse(level.noise), A));
}

/// One Jacobi sweep over the tentative prolongator. Weak entries move to the diagonal, which keeps
/// the row sums, and keeps the prolongator from spreading in the weak directions.
Term smoothed_prolongator(const Operator& fine, const Coarsening& coarsening, double damping) {
  const Term& A = fine.matrix;
  const Term strong = coarsening.filtered.value_or(A);
  const Term w = jacobi_weights(strong, fine.noise) * damping;
  const Term kept = coarsening.filtered
                        ? 1.0 - w * (untyped::row_sums(A) - untyped::row_sums(strong))
                        : uniform_vector(A.rows(), 1.0);
  const Term sweep =
      untyped::masked(diagonal_matrix(kept, A), strong) - diagonal_matrix(w, A) * strong;
  return sweep * coarsening.tentative;
}

std::int64_t entries_in(const Term& matrix) { return value_of(matrix).pattern->entries; }

/// Adds `fine` to the levels, and gives the next one.
Operator descend(const Operator& fine, const Coarsening& coarsening, std::vector<Level>& levels) {
  const Term& A = fine.matrix;
  const Term weights = jacobi_weights(A, fine.noise);
  // The textbook has 4/3 over the largest eigenvalue, which on coarse levels is well below its
  // bound.
  Term P = smoothed_prolongator(fine, coarsening, levels.empty() ? 1.45 : 1.75);
  Term AP = A * P;
  untyped::evaluate({weights, P, AP});
  if (entries_in(AP) > most_fill * entries_in(A)) {
    P = coarsening.tentative;
    AP = A * P;
    untyped::evaluate({P, AP});
  }
  const Term R = untyped::adjoint(P);
  Operator coarse{R * AP, untyped::row_sums(magnitude(R) * untyped::diag(fine.noise))};
  untyped::evaluate({R, coarse.matrix, coarse.noise});
  levels.push_back({Kept(A), Kept(weights), Kept(P), Kept(R)});
  return coarse;
}

Operator finest_operator(const System& system) {
  const double size = system.survey->extreme_diagonal();
  const double noise = std::max(1e-11, 8 * epsilon_of(system.written.element()));
  Operator finest{as_sparse(system.matrix) * (1 / size),
                  system.row_sizes() * (noise / std::abs(size))};
  untyped::evaluate({finest.matrix, finest.noise});
  return finest;
}

std::shared_ptr<const Hierarchy> build_hierarchy(const System& system, bool afresh) {
  const Operator finest = finest_operator(system);
  const ArtefactCache::Intermediates products(system.engine.artefacts);
  std::vector<Level> levels;
  bool has_old_aggregates = false;
  const auto finish = [&](const Term& inverse) {
    auto hierarchy = std::make_shared<Hierarchy>(finest.matrix, levels, computed(inverse));
    hierarchy->has_old_aggregates = has_old_aggregates;
    return hierarchy;
  };

  std::int64_t room = most_complexity * entries_in(finest.matrix);
  for (Operator level = finest;;) {
    const Term A = level.matrix;
    room -= entries_in(A);
    if (room < 0 || value_of(A).pattern->is_wide()) return nullptr;
    if (A.rows() <= coarsest_size) return finish(whole_inverse(level));
    const Coarsening coarsening = coarsening_for(system.engine, A, afresh);
    has_old_aggregates |= coarsening.is_old;
    if (coarsening.tentative.cols() == 0) {
      return finish(diagonal_matrix(jacobi_weights(A, level.noise), A));
    }
    level = descend(level, coarsening, levels);
  }
}

}  // namespace

std::int64_t Hierarchy::bytes() const {
  std::int64_t total = coarsest_inverse.bytes() + (levels.empty() ? finest.bytes() : 0);
  for (const Level& level : levels) {
    total += level.matrix.bytes() + level.weights.bytes() + level.prolongation.bytes() +
             level.restriction.bytes();
  }
  return total;
}

double multigrid_bytes(const Shape& shape, const Summary& matrix) {
  return copies_of_entries * matrix.entries * as_double(size_of(double_element(shape.element)) + 4);
}

bool has_room_for_multigrid(const Shape& shape, const Summary& matrix, const Target& target) {
  return copies_of_entries * matrix.entries <= as_double(narrow_index_limit) &&
         multigrid_bytes(shape, matrix) <= as_double(target.memory_bytes);
}

std::shared_ptr<const Hierarchy> hierarchy_for(const System& system, bool afresh) {
  Engine& engine = system.engine;
  const ArtefactKey key = key_for("multigrid", system.key);
  if (const auto found = engine.artefacts.find(key); !afresh && !found.empty()) {
    return std::static_pointer_cast<const Hierarchy>(found.front());
  }
  const InternTable::Passing passing(engine.interned);
  auto hierarchy = build_hierarchy(system, afresh || engine.target.deterministic);
  if (hierarchy) engine.artefacts.insert(key, {hierarchy});
  return hierarchy;
}

}  // namespace lazysparse::detail::solvers
