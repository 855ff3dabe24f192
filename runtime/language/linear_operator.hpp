// A user's operator is a sparse term that never runs. Its node holds the graphs of its functions,
// and its operands are what they capture. Multiplying by it inlines a function.
#pragma once

#include <functional>

#include "runtime/language/node.hpp"

namespace lazysparse::detail {

[[nodiscard]] inline bool is_operator(const Term& term) {
  return term.node()->op == Op::linear_operator;
}

/// True of every matrix.
[[nodiscard]] bool has_adjoint(const Term& matrix);

/// Whether it is an operator whose products pass through single precision.
[[nodiscard]] bool rounds_to_single(const Term& matrix);

[[noreturn]] void throw_operator_has_no_entries();

// What multiply, adjoint, transpose and cast do with an operator.
[[nodiscard]] Term apply_operator(const Term& op, const Term& columns);
[[nodiscard]] Term adjoint_operator(const Term& op);
[[nodiscard]] Term transposed_operator(const Term& op);
/// It takes and gives `element`, and computes as before.
[[nodiscard]] Term cast_operator(const Term& op, Element element);

/// It computes in double precision too, on captures that `widen` converts. One that holds work
/// which is tied to its precision is only cast.
[[nodiscard]] Term operator_in_double(const Term& op,
                                      const std::function<Term(const Term&)>& widen);

}  // namespace lazysparse::detail
