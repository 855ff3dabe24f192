// Facts about element types and element-wise functions.
#pragma once

#include <array>
#include <cstdint>
#include <lazysparse/detail/vocabulary.hpp>
#include <string_view>

namespace lazysparse::detail {

constexpr bool is_complex_element(Element e) { return e == Element::c64 || e == Element::c128; }
constexpr bool is_single(Element e) { return e == Element::f32 || e == Element::c64; }
constexpr bool is_field_element(Element e) { return e <= Element::c128; }
constexpr bool is_matrix_rank(Rank rank) { return rank == Rank::dense || rank == Rank::sparse; }

constexpr Element real_element(Element e) {
  if (e == Element::c64) return Element::f32;
  return e == Element::c128 ? Element::f64 : e;
}

constexpr Element double_element(Element e) {
  return is_complex_element(e) ? Element::c128 : Element::f64;
}

constexpr std::int64_t size_of(Element e) {
  constexpr std::array sizes{4, 8, 8, 16, 1, 4, 8};
  return sizes[static_cast<std::size_t>(e)];
}

/// Well below the largest int32: close to that, cuSPARSE 13.0 supports only some routines, and its
/// triangular solves crash. Sorting also marks dropped entries with one row more than there is.
inline constexpr std::int64_t narrow_index_limit = 2'000'000'000;

constexpr Element index_element(std::int64_t largest) {
  return largest <= narrow_index_limit ? Element::i32 : Element::i64;
}

/// An int32 is only a way to store an index.
constexpr Element register_element(Element e) { return e == Element::i32 ? Element::i64 : e; }

constexpr bool is_comparison(Function f) { return f >= Function::less && f <= Function::not_equal; }

/// What `function` gives for arguments of type `argument`.
constexpr Element result_element(Function function, Element argument) {
  if (is_comparison(function)) return Element::boolean;
  const bool gives_real =
      function == Function::abs || function == Function::real || function == Function::imag;
  return gives_real ? real_element(argument) : argument;
}

constexpr std::string_view name_of(Element e) {
  constexpr std::array names{"float", "double", "complex<float>", "complex<double>",
                             "bool",  "int32",  "int64"};
  return names[static_cast<std::size_t>(e)];
}

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

constexpr std::string_view name_of(Reduction r) {
  constexpr std::array names{"sum", "norm", "min_value", "max_value"};
  return names[static_cast<std::size_t>(r)];
}

constexpr std::string_view name_of(Function f) {
  constexpr std::array names{
      "cast",         "negate",    "abs",         "sign",       "sqrt",   "exp",
      "log",          "sin",       "cos",         "conj",       "real",   "imag",
      "logical_not",  "add",       "subtract",    "multiply",   "divide", "remainder",
      "pow",          "atan2",     "min",         "max",        "less",   "less_equal",
      "equal",        "not_equal", "logical_and", "logical_or", "where",  "random_uniform",
      "random_normal"};
  static_assert(names.size() == static_cast<std::size_t>(Function::random_normal) + 1);
  return names[static_cast<std::size_t>(f)];
}

/// The infix spelling, or nothing.
constexpr std::string_view symbol_of(Function f) {
  switch (f) {
    case Function::add: return "+";
    case Function::subtract: return "-";
    case Function::multiply: return "*";
    case Function::divide: return "/";
    case Function::remainder: return "%";
    case Function::less: return "<";
    case Function::less_equal: return "<=";
    case Function::equal: return "==";
    case Function::not_equal: return "!=";
    case Function::logical_and: return "&&";
    case Function::logical_or: return "||";
    default: return {};
  }
}

}  // namespace lazysparse::detail
