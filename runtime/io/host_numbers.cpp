#include "runtime/io/host_numbers.hpp"

#include <lazysparse/expressions.hpp>

#include "compiler/elements.hpp"

namespace lazysparse::detail::io {
namespace {

template <class Stored>
std::vector<double> widened(const untyped::Term& term, std::int64_t count) {
  const std::vector<Stored> stored = read_entries<Stored>(term, count);
  return {stored.begin(), stored.end()};
}

}  // namespace

std::vector<double> host_numbers(const untyped::Term& term, std::int64_t count) {
  const Element element = term.element();
  if (element == Element::boolean) return widened<unsigned char>(term, count);
  if (is_complex_element(element)) count *= 2;
  return is_single(element) ? widened<float>(term, count) : read_entries<double>(term, count);
}

}  // namespace lazysparse::detail::io
