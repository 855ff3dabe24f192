// The fill of an ordering and the matching of rows, against brute force.
#include <doctest/doctest.h>

#include <random>

#include "runtime/solvers/host/orders.hpp"
#include "tests/support/own_process_state.hpp"

namespace lazysparse::test {
namespace {

namespace host = detail::solvers::host;
using Square = std::vector<std::vector<double>>;

Square sparse_square(std::mt19937& random, std::int64_t size, unsigned one_in) {
  Square table(size, std::vector<double>(size));
  for (auto& row : table) {
    for (double& entry : row) entry = random() % one_in == 0 ? 1.0 + double(random() % 64) : 0;
  }
  return table;
}

host::Matrix nonzeros_of(const Square& table) {
  return host::distribute<double>(std::ssize(table), [&](const auto& visit) {
    for (std::int64_t i = 0; i < std::ssize(table); ++i) {
      for (std::int64_t j = 0; j < std::ssize(table); ++j) {
        if (table[i][j] != 0) visit(i, j, table[i][j]);
      }
    }
  });
}

TEST_CASE("ordering leaves the application's signal handlers and rand() as they were") {
  // A random graph fills in so much that CHOLMOD turns to METIS.
  constexpr std::int64_t size = 4000;
  const host::Matrix graph = host::distribute<double>(size, [](const auto& visit) {
    std::mt19937 random(2);
    for (std::int64_t k = 0; k < 4 * size; ++k) visit(k % size, std::int64_t(random() % size), 1.0);
  });
  check_keeps_process_state([&] {
    const host::Fill fill = host::ordering_for(graph, {}).fill;
    CHECK(fill.multiplications > 250 * fill.entries);
  });
}

TEST_CASE("the fill of an order is that of eliminating in it") {
  std::mt19937 random(1);
  for (std::int64_t n = 1; n < 60; ++n) {
    Square table = sparse_square(random, n, 20);
    for (std::int64_t i = 0; i < n; ++i) {
      for (std::int64_t j = 0; j <= i; ++j) table[j][i] = table[i][j] += i == j ? 1 : 0;
    }
    host::Order order = host::natural_order(n);
    std::ranges::shuffle(order, random);
    const host::Fill fill = host::fill_of(nonzeros_of(table), order);
    double entries = 0;
    for (std::int64_t k = 0; k < n; ++k) {
      for (std::int64_t i = k; i < n; ++i) {
        if (table[order[i]][order[k]] == 0) continue;
        ++entries;
        for (std::int64_t j = k; j < n; ++j) {
          if (table[order[k]][order[j]] != 0) table[order[i]][order[j]] = 1;
        }
      }
    }
    CHECK(fill.entries == entries);
  }
}

TEST_CASE("no order of the rows has a heavier diagonal than the matching") {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const Square table = sparse_square(random, 6, 2);
    const auto product = [&](const host::Order& rows) {
      double all = 1;
      for (std::size_t j = 0; j < rows.size(); ++j) all *= table[rows[j]][j];
      return all;
    };
    host::Order rows = host::natural_order(6);
    double best = product(rows);
    while (std::ranges::next_permutation(rows).found) best = std::max(best, product(rows));
    const auto matched = host::heaviest_diagonal(nonzeros_of(table));
    CHECK((matched ? product(*matched) : 0) == best);
    CHECK(matched.has_value() == (best > 0));
  }
}

}  // namespace
}  // namespace lazysparse::test
