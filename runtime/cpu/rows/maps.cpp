#include "runtime/cpu/rows/maps.hpp"

#include <utility>

#include "compiler/elements.hpp"
#include "runtime/cpu/dispatch.hpp"
#include "runtime/cpu/instruction_set.hpp"

namespace lazysparse::detail::cpu {
namespace {

template <class Formula, class Result, class... Arguments>
[[gnu::always_inline]] inline void map_items(std::int64_t count, Result* result,
                                             const Arguments*... arguments) {
  LAZYSPARSE_INDEPENDENT
  for (std::int64_t i = 0; i < count; ++i) result[i] = Formula{}(arguments[i]...);
}

template <class Formula, class... Arguments>
void map_block(const Operation& operation, const Frame& frame) {
  using Result = decltype(Formula{}(Arguments{}...));
  [&]<int... K>(std::integer_sequence<int, K...>) {
    map_items<Formula>(frame.rows.size(), frame.result<Result>(operation),
                       frame.argument<Arguments>(operation, K)...);
  }
  (std::make_integer_sequence<int, sizeof...(Arguments)>{});
}

template <Function F>
struct Apply {
  auto operator()(auto... arguments) const { return math::apply<F>(arguments...); }
};
template <class To>
struct Convert {
  To operator()(auto x) const { return math::convert<To>(x); }
};
struct Where {
  auto operator()(bool mask, auto a, auto b) const { return math::where(mask, a, b); }
};
template <Function F, class T>
struct Draw {
  T operator()(auto... arguments) const { return math::draw<F, T>(arguments...); }
};
template <ProductSum Form>
struct SumWithProduct {
  auto operator()(auto a, auto b, auto c) const {
    if constexpr (Form == ProductSum::ab_plus_c) return a * b + c;
    if constexpr (Form == ProductSum::ab_minus_c) return a * b - c;
    if constexpr (Form == ProductSum::c_minus_ab) return c - a * b;
  }
};

/// Where wider vectors pay for a second version of the loop.
constexpr bool is_hot(Function f, Element type) {
  const bool is_ring = f == Function::add || f == Function::subtract || f == Function::multiply;
  if (is_complex_element(type)) return is_ring || f == Function::conj;
  return is_field_element(type) &&
         (is_ring || is_comparison(f) || f == Function::divide || f == Function::sqrt ||
          f == Function::min || f == Function::max || f == Function::where);
}

template <Function F, class T>
constexpr BlockFunction plain_version() {
  if constexpr (F == Function::where) {
    return map_block<Where, bool, T, T>;
  } else if constexpr (math::argument_count(F) == 3) {
    return map_block<Draw<F, T>, std::int64_t, std::int64_t, std::int64_t>;
  } else if constexpr (math::argument_count(F) == 2) {
    return map_block<Apply<F>, T, T>;
  } else {
    return map_block<Apply<F>, T>;
  }
}

template <Function F>
BlockFunction function_for(const Instruction& instruction) {
  const Element type = math::argument_count(F) == 3 ? instruction.type : instruction.argument_type;
  return with_element(type, [&]<class T>(T) -> BlockFunction {
    if constexpr (F == Function::cast) {
      return with_element(instruction.type,
                          []<class To>(To) -> BlockFunction { return map_block<Convert<To>, T>; });
    } else if constexpr (!math::is_defined(F, math::element_of<T>)) {
      return nullptr;
    } else if constexpr (is_hot(F, math::element_of<T>)) {
      return fastest_version<plain_version<F, T>()>();
    } else {
      return plain_version<F, T>();
    }
  });
}

template <int... F>
constexpr auto list_functions(std::integer_sequence<int, F...>) {
  return std::array{&function_for<static_cast<Function>(F)>...};
}

template <ProductSum Form>
BlockFunction product_sum_for(Element field) {
  return with_field(field, []<class T>(T) {
    return fastest_version<&map_block<SumWithProduct<Form>, T, T, T>>();
  });
}

}  // namespace

BlockFunction map_function(const Instruction& instruction) {
  constexpr int function_count = static_cast<int>(Function::random_normal) + 1;
  static constexpr auto functions =
      list_functions(std::make_integer_sequence<int, function_count>{});
  return functions[static_cast<int>(instruction.function)](instruction);
}

BlockFunction product_sum_function(ProductSum form, Element field) {
  if (form == ProductSum::ab_plus_c) return product_sum_for<ProductSum::ab_plus_c>(field);
  if (form == ProductSum::ab_minus_c) return product_sum_for<ProductSum::ab_minus_c>(field);
  return product_sum_for<ProductSum::c_minus_ab>(field);
}

}  // namespace lazysparse::detail::cpu
