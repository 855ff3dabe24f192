// Fused steps for the tests of row kernels. Between them they use every code, function and type.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "compiler/elements.hpp"
#include "compiler/instruction.hpp"
#include "runtime/kernels/accumulator.hpp"

namespace lazysparse::detail::cuda::rows_test {

inline constexpr std::array all_elements{Element::f32,  Element::f64,     Element::c64,
                                         Element::c128, Element::boolean, Element::i32,
                                         Element::i64};

/// Each call adds an instruction to the present phase, and gives its register.
struct StepWriter {
  using Numbers = std::initializer_list<int>;

  int add(Code code, Element type, Numbers registers, Numbers operands = {}) {
    Instruction instruction{.code = code, .phase = phase, .type = type};
    std::ranges::copy(registers, instruction.registers);
    std::ranges::copy(operands, instruction.operands);
    if (registers.size() > 0) instruction.argument_type = type_of(*std::rbegin(registers));
    instructions.push_back(instruction);
    return static_cast<int>(instructions.size()) - 1;
  }
  int load(Element type, int operand) { return add(Code::load, type, {}, {operand}); }
  void store(int value, int operand) { add(Code::store, type_of(value), {value}, {operand}); }

  int map_to(Element type, Function function, Numbers arguments) {
    const int result = add(Code::map, type, arguments);
    instructions.back().function = function;
    return result;
  }
  int map(Function function, Numbers arguments) {
    return map_to(result_element(function, type_of(*std::rbegin(arguments))), function, arguments);
  }
  int reduce(Reduction reduction, int term) {
    const Element type = type_of(term);
    const int result =
        add(Code::reduce, reduction == Reduction::norm ? real_element(type) : type, {term});
    instructions.back().reduction = reduction;
    return result;
  }

  [[nodiscard]] Element type_of(int source) const { return instructions[source].type; }

  Phase phase = Phase::rows;
  std::vector<Instruction> instructions;
};

/// Reads the arrays a, b and mask. Stores each function of them that exists, in the order of the
/// enumeration, with a cast to each type for `cast`. Random ones have the row for every argument.
inline StepWriter every_function(Element type) {
  StepWriter step;
  const int a = step.load(type, 0);
  const int b = step.load(type, 1);
  const int mask = step.load(Element::boolean, 2);
  const int row = step.add(Code::row, Element::i64, {});
  std::vector<int> results;
  results.reserve(most_operands);
  for (const Element to : all_elements) results.push_back(step.map_to(to, Function::cast, {a}));
  for (int number = 1; number <= static_cast<int>(Function::random_normal); ++number) {
    const auto function = static_cast<Function>(number);
    if (!math::is_defined(function, type)) continue;
    if (function > Function::where) {
      results.push_back(step.map_to(type, function, {row, row, row}));
    } else if (function == Function::where) {
      results.push_back(step.map(function, {mask, a, b}));
    } else {
      results.push_back(math::argument_count(function) == 1 ? step.map(function, {a})
                                                            : step.map(function, {a, b}));
    }
  }
  int operand = 3;
  for (const int result : results) step.store(result, operand++);
  return step;
}

/// Reads an array, and stores its sum and norm, and for real types its least and greatest.
inline StepWriter every_reduction(Element type) {
  StepWriter step;
  const int term = step.load(type, 0);
  std::vector<int> results;
  for (const Reduction reduction :
       {Reduction::sum, Reduction::norm, Reduction::min, Reduction::max}) {
    if (math::is_defined(reduction, type)) results.push_back(step.reduce(reduction, term));
  }
  step.phase = Phase::after;
  int operand = 1;
  for (const int result : results) step.store(result, operand++);
  return step;
}

/// Reads a pattern, values, x, a layout and packed values. Stores the packed product, and then that
/// over CSR: whole, without the values, without x, and without either.
/// Without `packed`, the first is a CSR product too, which lets several lanes share a row.
inline StepWriter every_product(Element type, bool packed = true) {
  constexpr int none = Instruction::none;  // NOLINT(bugprone-signed-char-misuse): a number
  StepWriter step;
  if (packed) {
    step.add(Code::packed_product, type, {}, {3, 4, 2});
  } else {
    step.add(Code::product, type, {}, {0, 1, 2});
  }
  for (const int x : {2, none}) {
    for (const int values : {1, none}) step.add(Code::product, type, {}, {0, values, x});
  }
  for (int k = 0; k < 5; ++k) step.store(k, 5 + k);
  return step;
}

/// Reads a pattern and an int32 array, with a row for each entry. Stores the entry's row and
/// column, the entry at the mirrored place, and the array's item at that; then the entry count.
inline StepWriter every_lookup() {
  StepWriter step;
  step.phase = Phase::before;
  const int count = step.add(Code::entry_count, Element::i64, {}, {0});
  step.phase = Phase::rows;
  const int entry = step.add(Code::row, Element::i64, {});
  const int row = step.add(Code::entry_row, Element::i64, {entry}, {0});
  const int column = step.add(Code::entry_column, Element::i64, {entry}, {0});
  const int mirror = step.add(Code::find, Element::i64, {column, row}, {0});
  const int item = step.add(Code::gather, Element::i32, {mirror}, {1});
  int operand = 2;
  for (const int result : {row, column, mirror, item}) step.store(result, operand++);
  step.phase = Phase::after;
  step.store(count, operand);
  return step;
}

}  // namespace lazysparse::detail::cuda::rows_test
