// <lazysparse/elementwise.hpp> as text.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/text/operations.hpp"
#include "runtime/text/skipped_zeros.hpp"

namespace lazysparse::detail::text {
namespace {

/// A sparse column may stand for a vector, whose zeros count.
bool needs_vectors(Function function, const std::vector<Value>& values) {
  const auto is_column_or_scalar = [](const Value& value) {
    return is_sparse_column(value) || value_rank(value) == Rank::scalar;
  };
  return std::ranges::count(values, Rank::vector, value_rank) > 0 ||
         (std::ranges::all_of(values, is_column_or_scalar) && !keeps_zeros(function, values));
}

/// The arguments, once they are known to be of one kind or scalars.
std::vector<Value> broadcast(const Call& call, Function function, bool swapped = false) {
  std::vector<Value> values(call.size());
  for (std::size_t k = 0; k < call.size(); ++k) values[k] = call.value(k);
  const bool vectors =
      swapped ? needs_vectors(function, {values[1], values[0]}) : needs_vectors(function, values);
  const Value* first_array = nullptr;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (vectors && is_sparse_column(values[k])) values[k] = call.vector(k);
    const Rank rank = value_rank(values[k]);
    if (rank == Rank::scalar) continue;
    if (first_array == nullptr) first_array = &values[k];
    if (rank != value_rank(*first_array)) {
      call.fail(
          fmt::format("{} takes operands of one kind, or scalars, but these are {} and {}. {}",
                      call.name(), describe(*first_array), describe(values[k]),
                      vectors ? "diag(x) and hstack(x) make matrices of a vector."
                              : "Convert one with dense(...) or sparse(...)."));
    }
  }
  return values;
}

template <Function F, Need N = Need::field>
Value unary(const Call& call) {
  const Value operand = broadcast(call, F).front();
  const Term term = to_term(operand, value_element(operand, call.type()));
  return untyped::elementwise(F, {call.require(N, term)});
}

template <Function F, Need N, bool Swapped = false>
Value binary(const Call& call) {
  return map_pair(call, F, N, Swapped);
}

Value build_cast(const Call& call) {
  const Value given = call.value(0);
  const Term operand = to_term(given, value_element(given, call.type()));
  if (is_complex_element(operand.element()) && !is_complex_element(call.type())) {
    call.fail("cast would drop the imaginary part. Use real(...) or abs(...).");
  }
  return untyped::cast(operand, call.type());
}

Value build_where(const Call& call) {
  if (call.term(0).element() != Element::boolean) {
    call.reject(0, "the result of a comparison", "Write one such as x > 0.");
  }
  const std::vector<Value> values = broadcast(call, Function::where);
  const Element element = call.shared(values[1], values[2]);
  return untyped::elementwise(
      Function::where,
      {std::get<Term>(values[0]), to_term(values[1], element), to_term(values[2], element)});
}

constexpr std::array elementwise_table{
    Operation{"hadamard", "hadamard(a, b)", 2, 2, binary<Function::multiply, Need::numbers>},
    Operation{"divide", "divide(a, b)", 2, 2, binary<Function::divide, Need::field>},
    Operation{"abs", "abs(x)", 1, 1, unary<Function::abs>},
    Operation{"sign", "sign(x)", 1, 1, unary<Function::sign>},
    Operation{"sqrt", "sqrt(x)", 1, 1, unary<Function::sqrt>},
    Operation{"exp", "exp(x)", 1, 1, unary<Function::exp>},
    Operation{"log", "log(x)", 1, 1, unary<Function::log>},
    Operation{"pow", "pow(base, exponent)", 2, 2, binary<Function::pow, Need::field>},
    Operation{"sin", "sin(x)", 1, 1, unary<Function::sin>},
    Operation{"cos", "cos(x)", 1, 1, unary<Function::cos>},
    Operation{"atan2", "atan2(y, x)", 2, 2, binary<Function::atan2, Need::real>},
    Operation{"min", "min(a, b), or min_value(x) for the least entry", 2, 2,
              binary<Function::min, Need::ordered_numbers>},
    Operation{"max", "max(a, b), or max_value(x) for the greatest entry", 2, 2,
              binary<Function::max, Need::ordered_numbers>},
    Operation{"conj", "conj(x)", 1, 1, unary<Function::conj>},
    Operation{"real", "real(x)", 1, 1, unary<Function::real>},
    Operation{"imag", "imag(x)", 1, 1, unary<Function::imag>},
    Operation{"cast", "cast<double>(x), with float, double, complex<float> or complex<double>", 1,
              1, build_cast, Operation::Type::required},
    Operation{"where", "where(condition, a, b)", 3, 3, build_where},
    Operation{"<", "a < b", 2, 2, binary<Function::less, Need::order>},
    Operation{">", "a > b", 2, 2, binary<Function::less, Need::order, true>},
    Operation{"<=", "a <= b", 2, 2, binary<Function::less_equal, Need::order>},
    Operation{">=", "a >= b", 2, 2, binary<Function::less_equal, Need::order, true>},
    Operation{"==", "a == b", 2, 2, binary<Function::equal, Need::anything>},
    Operation{"!=", "a != b", 2, 2, binary<Function::not_equal, Need::anything>},
    Operation{"&&", "a && b", 2, 2, binary<Function::logical_and, Need::mask>},
    Operation{"||", "a || b", 2, 2, binary<Function::logical_or, Need::mask>},
    Operation{"!", "!a", 1, 1, unary<Function::logical_not, Need::mask>},
};

}  // namespace

Term map_pair(const Call& call, Function function, Need need, bool swapped) {
  std::vector<Value> values = broadcast(call, function, swapped);
  if (need == Need::mask) {
    for (const Value& value : values) call.require(need, value_element(value, call.type()));
  }
  const Element element = call.shared(values[0], values[1]);
  call.require(need, element);
  if (swapped) std::swap(values[0], values[1]);
  return untyped::elementwise(function, {to_term(values[0], element), to_term(values[1], element)});
}

std::span<const Operation> elementwise_operations() { return elementwise_table; }

}  // namespace lazysparse::detail::text
