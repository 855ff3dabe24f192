// From words to operations, with a suggestion where there is none.
#pragma once

#include "runtime/text/operations.hpp"

namespace lazysparse::detail::text {

/// The operation of a call or link, if it takes that many arguments. Throws Mistake.
[[nodiscard]] const Operation& find_operation(const Syntax& syntax, std::size_t arguments,
                                              const Scope& scope);

[[noreturn]] void reject_name(const Syntax& name, const Scope& scope);

}  // namespace lazysparse::detail::text
