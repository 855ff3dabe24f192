// Values made from sizes and numbers, as text.
#include <array>

#include "runtime/text/operations.hpp"

namespace lazysparse::detail::text {
namespace {

Value build_identity(const Call& call) { return untyped::identity(call.type(), call.whole(0)); }

Value build_zeros(const Call& call) {
  const std::int64_t rows = call.whole(0);
  if (call.size() == 2) return untyped::zeros(Rank::sparse, call.type(), rows, call.whole(1));
  return untyped::zeros(Rank::vector, call.type(), rows, 1);
}

Value build_constant(const Call& call) {
  const std::int64_t size = call.whole(0);
  const Literal entry = call.number(1);
  if (entry.complex && !is_complex_element(call.type())) {
    call.reject(1, "a real number", "Write constant<complex<double>>(n, value).");
  }
  return untyped::filled(Rank::vector, size, 1, to_term(entry, call.type()));
}

template <Function Distribution>
Value build_random(const Call& call) {
  const std::int64_t size = call.whole(0);
  const Term seed = call.integer(1);
  return untyped::random(Distribution, call.type(), size, seed,
                         call.size() > 2 ? call.integer(2) : untyped::integer(0));
}

constexpr auto typed = Operation::Type::optional;
constexpr std::array factory_table{
    Operation{"identity", "identity(n)", 1, 1, build_identity, typed},
    Operation{"zeros", "zeros(n) or zeros(rows, cols)", 1, 2, build_zeros, typed},
    Operation{"constant", "constant(n, value)", 2, 2, build_constant, typed},
    Operation{"random_uniform", "random_uniform(n, seed) or random_uniform(n, seed, counter)", 2, 3,
              build_random<Function::random_uniform>, typed},
    Operation{"random_normal", "random_normal(n, seed) or random_normal(n, seed, counter)", 2, 3,
              build_random<Function::random_normal>, typed},
};

}  // namespace

std::span<const Operation> factory_operations() { return factory_table; }

}  // namespace lazysparse::detail::text
