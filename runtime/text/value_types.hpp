// Ranks and element types of values, and how they mix: <lazysparse/detail/traits.hpp> at run time.
#pragma once

#include "runtime/io/elements.hpp"
#include "runtime/text/build.hpp"

namespace lazysparse::detail::text {

using untyped::Term;

[[nodiscard]] Rank value_rank(const Value& value);

/// A number on its own has the precision of `fallback`.
[[nodiscard]] Element value_element(const Value& value, Element fallback);

/// The element type of an operation on both, if there is one.
[[nodiscard]] std::optional<Element> shared_element(const Value& a, const Value& b,
                                                    Element fallback);

/// Throws InputError if `element` would make a finite part of the number infinite.
void require_in_range(const Literal& number, Element element);

/// A number takes the type `element`; a term stays as it is.
[[nodiscard]] Term to_term(const Value& value, Element element);

/// Such as "a 3x4 sparse matrix".
[[nodiscard]] std::string describe(const Value& value);

/// The same entries as a computed value, which forgets the order that a matrix was built in.
[[nodiscard]] inline Term in_csr_order(const Term& term) {
  return untyped::cast(term, term.element());
}

}  // namespace lazysparse::detail::text
