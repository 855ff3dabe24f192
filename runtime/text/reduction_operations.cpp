// <lazysparse/reductions.hpp> as text.
#include <array>

#include "runtime/text/operations.hpp"

namespace lazysparse::detail::text {
namespace {

template <Reduction R, Need N = Need::field>
Value reduced(const Call& call) {
  return untyped::reduce(R, call.require(N, call.array(0)));
}

template <Term (*F)(const Term&)>
Value reduced_array(const Call& call) {
  return F(call.require(Need::field, call.array(0)));
}

template <Term (*F)(const Term&)>
Value reduced_matrix(const Call& call) {
  return F(call.require(Need::field, call.matrix(0)));
}

Value build_dot(const Call& call) {
  const Term left = call.vector(0);
  const Term right = call.vector(1);
  call.require(Need::field, call.shared(left, right));
  return untyped::dot(left, right);
}

constexpr std::array reduction_table{
    Operation{"dot", "dot(x, y)", 2, 2, build_dot},
    Operation{"norm", "norm(x), norm1(x) or norm_inf(x)", 1, 1, reduced<Reduction::norm>},
    Operation{"norm1", "norm1(x)", 1, 1, reduced_array<untyped::norm1>},
    Operation{"norm_inf", "norm_inf(x)", 1, 1, reduced_array<untyped::norm_inf>},
    Operation{"sum", "sum(x), row_sums(A) or col_sums(A)", 1, 1, reduced<Reduction::sum>},
    Operation{"min_value", "min_value(x)", 1, 1, reduced<Reduction::min, Need::real>},
    Operation{"max_value", "max_value(x)", 1, 1, reduced<Reduction::max, Need::real>},
    Operation{"trace", "trace(A)", 1, 1, reduced_matrix<untyped::trace>},
    Operation{"row_sums", "row_sums(A)", 1, 1, reduced_matrix<untyped::row_sums>},
    Operation{"col_sums", "col_sums(A)", 1, 1, reduced_matrix<untyped::col_sums>},
};

}  // namespace

std::span<const Operation> reduction_operations() { return reduction_table; }

}  // namespace lazysparse::detail::text
