// The instructions of a fused step. Plain data, because an interpreting GPU kernel reads them too.
#pragma once

#include <lazysparse/detail/vocabulary.hpp>

namespace lazysparse::detail {

/// Each comment lists the (registers) and the [operands] that an instruction reads.
enum class Code : unsigned char {
  map,             // (arguments of the function)
  reduce,          // (term)
  gather,          // (position) [array]: 0 outside the array
  product,         // [pattern, values or none, vector or none]: the row's sum; none counts as 1
  packed_product,  // [slice layout, packed values, vector]
  entry_row,       // (entry) [pattern]
  entry_column,    // (entry) [pattern]
  entry_count,     // [pattern]
  find,            // (row, column) [pattern]: the entry there, or -1, also outside the matrix
  row,             // the number of the row
  load,            // [array or scalar]
  store,           // (value) [array or scalar]
};

/// Scalars that the rows need; work for each row; what one thread does when all rows are done.
enum class Phase : unsigned char { before, rows, after };

/// Instruction k writes register k, and instructions are in the order of their phases.
/// - In a phase, stores come last, and none is in the first. A store may overwrite what the step
///   loads, but not what it reads in any other way.
/// - Rows, products and reductions are in the rows phase only, where loads and stores are at the
///   row's own position. The register of a reduction is read only after that phase, and is the only
///   one from it that is. Over no rows, min gives infinity and max its negative.
/// - The arguments of a map have one type, except for the mask of `where`. Those of a random map
///   are the position, the seed and the counter.
/// - Indices are int64 in registers. An int32 is only loaded, gathered, cast and stored. Integer
///   arithmetic wraps, and division truncates, with 0 for a zero divisor.
struct Instruction {
  static constexpr signed char none = -1;

  Code code = Code::map;
  Phase phase = Phase::rows;
  Function function = Function::cast;
  Reduction reduction = Reduction::sum;
  Element type = Element::f64;
  /// The type of the last register that it reads.
  Element argument_type = Element::f64;
  // NOLINTBEGIN(modernize-avoid-c-arrays): device code reads these
  signed char registers[3] = {none, none, none};
  signed char operands[3] = {none, none, none};
  // NOLINTEND(modernize-avoid-c-arrays)
};

// With these limits a whole fused step fits the 4 kB of a kernel's parameters.
inline constexpr int most_instructions = 96;
inline constexpr int most_operands = 48;
inline constexpr int most_reductions = 8;

}  // namespace lazysparse::detail
