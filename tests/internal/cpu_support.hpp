// Plain host data for the tests of the CPU back end, and the way to and from its arrays.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <random>
#include <set>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/cpu/csr.hpp"
#include "runtime/kernels/numbers.hpp"

namespace lazysparse::detail::cpu::test {

#define LAZYSPARSE_CPU_FIELDS float, double, std::complex<float>, std::complex<double>

using Index = std::int64_t;
/// The columns of each row.
using Rows = std::vector<std::vector<Index>>;

inline constexpr Index wide_size = Index{1} << 33;

template <class T>
inline constexpr Element element_for = math::element_of<T>;
template <class R>
inline constexpr Element element_for<std::complex<R>> = math::element_of<math::Complex<R>>;

template <class T>
ArrayRef ref(std::vector<T>& items) {
  return {items.data(), std::ssize(items), element_for<T>};
}

/// Small whole numbers, so that sums are exact in any order.
template <class T>
std::vector<T> whole_numbers(Index count, unsigned seed) {
  std::minstd_rand random(seed);
  const auto draw = [&] { return static_cast<float>(random() % 7) - 3; };
  std::vector<T> items(count);
  for (T& item : items) {
    item = static_cast<T>(draw());
    if constexpr (is_complex_element(element_for<T>)) item.imag(draw());
  }
  return items;
}

inline Rows random_rows(Index rows, Index cols, Index shortest, Index longest, unsigned seed) {
  std::mt19937_64 random(seed);
  Rows result(rows);
  for (auto& row : result) {
    const auto length = shortest + static_cast<Index>(random() % (longest - shortest + 1));
    std::set<Index> columns;
    while (std::ssize(columns) < std::min(length, cols)) {
      columns.insert(static_cast<Index>(random() % cols));
    }
    row.assign(columns.begin(), columns.end());
  }
  return result;
}

inline Rows rows_of(const Pattern& pattern) {
  const AnyCsr csr = any_csr(pattern);
  Rows rows(pattern.rows);
  for (Index row = 0; row < pattern.rows; ++row) {
    for (Index k = csr.offsets[row]; k < csr.offsets[row + 1]; ++k) {
      rows[row].push_back(csr.columns[k]);
    }
  }
  CHECK(csr.offsets[pattern.rows] == pattern.entries);
  return rows;
}

/// Calls visit(row, column, entry).
template <class Visitor>
void for_each_entry(const Rows& rows, Visitor visit) {
  Index entry = 0;
  for (Index row = 0; row < std::ssize(rows); ++row) {
    for (const Index column : rows[row]) visit(row, column, entry++);
  }
}

inline PatternPtr make_pattern(const Backend& backend, const Rows& rows, Index cols) {
  Index entries = 0;
  for (const auto& row : rows) entries += std::ssize(row);
  auto pattern = std::make_shared<Pattern>(*backend.pool, std::ssize(rows), cols, entries);
  const AnyCsr csr = any_csr(*pattern);
  csr.offsets.set(0, 0);
  for (Index row = 0; row < csr.rows; ++row) {
    csr.offsets.set(row + 1, csr.offsets[row] + std::ssize(rows[row]));
  }
  for_each_entry(rows, [&](Index, Index column, Index entry) { csr.columns.set(entry, column); });
  return pattern;
}

/// `x` and the result are column-major.
template <class T>
std::vector<T> plain_product(const Rows& rows, const std::vector<T>& values,
                             const std::vector<T>& x, Index columns = 1) {
  std::vector<T> y(rows.size() * columns);
  for (Index j = 0; j < columns; ++j) {
    for_each_entry(rows, [&](Index row, Index column, Index entry) {
      y[row + j * rows.size()] += values[entry] * x[column + j * (x.size() / columns)];
    });
  }
  return y;
}

/// More threads than one, and a count that divides few sizes.
inline Backend threaded_backend() { return make_backend({.threads = 3}); }

/// Writes a fused step, and runs it.
class Step {
 public:
  int operand(const RowOperand& operand) {
    operands_.push_back(operand);
    return static_cast<int>(operands_.size()) - 1;
  }
  template <class T>
  int operand(std::vector<T>& items) {
    return operand(RowOperand{.data = items.data(), .size = std::ssize(items)});
  }

  int add(Code code, Element type, std::vector<int> registers, std::vector<int> operands = {}) {
    Instruction instruction{.code = code, .phase = phase, .type = type};
    if (!registers.empty()) instruction.argument_type = instructions_[registers.back()].type;
    std::copy(registers.begin(), registers.end(), instruction.registers);
    std::copy(operands.begin(), operands.end(), instruction.operands);
    instructions_.push_back(instruction);
    return static_cast<int>(instructions_.size()) - 1;
  }
  template <class T>
  int constant(T value) {
    RowOperand scalar{.size = 1};
    std::memcpy(scalar.value, &value, sizeof(T));
    return add(Code::load, element_for<T>, {}, {operand(scalar)});
  }
  template <class T>
  int load(std::vector<T>& items) {
    return add(Code::load, element_for<T>, {}, {operand(items)});
  }
  template <class T>
  void store(std::vector<T>& items, int value) {
    add(Code::store, element_for<T>, {value}, {operand(items)});
  }
  int map(Function function, Element type, const std::vector<int>& arguments) {
    const int result = add(Code::map, type, arguments);
    instructions_.back().function = function;
    return result;
  }
  int map(Function function, const std::vector<int>& arguments) {
    return map(function, result_element(function, instructions_[arguments.back()].type), arguments);
  }
  int reduce(Reduction reduction, int term) {
    const Element type = instructions_[term].type;
    const int result =
        add(Code::reduce, reduction == Reduction::norm ? real_element(type) : type, {term});
    instructions_.back().reduction = reduction;
    return result;
  }

  void run(const Backend& backend, Index rows, const Index* guard = nullptr,
           Index* forward = nullptr) const {
    backend.rows->launch(*backend.rows->prepare(instructions_, true),
                         {.operands = operands_, .rows = rows, .guard = guard, .forward = forward});
  }

  /// Of the instructions that follow.
  Phase phase = Phase::rows;

 private:
  std::vector<Instruction> instructions_;
  std::vector<RowOperand> operands_;
};

}  // namespace lazysparse::detail::cpu::test
