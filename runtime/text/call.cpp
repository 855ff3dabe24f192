#include "runtime/text/call.hpp"

#include <fmt/format.h>

#include <cmath>
#include <lazysparse/detail/traits.hpp>
#include <utility>

#include "runtime/io/host_numbers.hpp"

namespace lazysparse::detail::text {
namespace {

constexpr std::string_view wanted_indices = "whole numbers as indices, such as {0, 2, 1}";

bool is_indices(const Value& value) {
  const auto* term = std::get_if<Term>(&value);
  return term != nullptr && term->rank() == Rank::vector &&
         (term->element() == Element::i32 || term->element() == Element::i64);
}

/// Nothing if an entry is not whole, or is so large that it may have been rounded.
std::optional<std::vector<std::int64_t>> whole_entries(const Term& vector) {
  const double first_inexact = is_single(vector.element()) ? 0x1p24 : first_inexact_whole;
  const std::size_t parts = is_complex_element(vector.element()) ? 2 : 1;
  const std::vector<double> numbers = io::host_numbers(vector, vector.rows());
  std::vector<std::int64_t> entries;
  for (std::size_t k = 0; k < numbers.size(); k += parts) {
    const double x = numbers[k];
    if (x != std::trunc(x) || std::abs(x) >= first_inexact) return std::nullopt;
    if (parts == 2 && numbers[k + 1] != 0) return std::nullopt;
    entries.push_back(static_cast<std::int64_t>(x));
  }
  return entries;
}

template <class T>
Term upload(const std::vector<std::complex<double>>& numbers) {
  std::vector<T> entries;
  for (const auto& number : numbers) {
    if constexpr (std::is_floating_point_v<T>) {
      entries.push_back(static_cast<T>(number.real()));
    } else {
      entries.emplace_back(number);
    }
  }
  return untyped::make_vector(element_of<T>(), ArrayArgument<T>(entries), {});
}

}  // namespace

bool is_sparse_column(const Value& value) {
  return value_rank(value) == Rank::sparse && std::get<Term>(value).cols() == 1;
}

Term column_as_vector(const Term& term) {
  return is_sparse_column(term) ? untyped::col(term, untyped::integer(0)) : term;
}

Call::Call(std::string_view name, Place place, std::vector<Argument> arguments,
           std::optional<Element> type, const Scope& scope)
    : name_(name), place_(place), arguments_(std::move(arguments)), type_(type), scope_(&scope) {}

Call Call::items_of(std::size_t k, std::string_view wanted) const {
  const Argument& list = arguments_[k];
  if (list.value || list.option != nullptr) reject(k, wanted);
  return {name_, list.place, list.items, type_, *scope_};
}

Value Call::value(std::size_t k) const {
  const std::optional<Value>& given = arguments_[k].value;
  if (!given) return vector_from_list(k);
  if (is_indices(*given)) reject(k, "values", "Indices are for gather, scatter_add and permute.");
  return *given;
}

Term Call::vector_from_list(std::size_t k) const {
  const Call list = items_of(k, "a value");
  bool complex = is_complex_element(scope_->element);
  std::vector<std::complex<double>> numbers;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Literal entry = list.number(i);
    require_in_range(entry, scope_->element);
    numbers.push_back(entry.value);
    complex |= entry.complex;
  }
  if (is_single(scope_->element)) {
    return complex ? upload<std::complex<float>>(numbers) : upload<float>(numbers);
  }
  return complex ? upload<std::complex<double>>(numbers) : upload<double>(numbers);
}

Term Call::term(std::size_t k) const {
  const Value given = value(k);
  return to_term(given, value_element(given, scope_->element));
}

Term Call::array(std::size_t k) const {
  Term given = term(k);
  if (given.rank() == Rank::scalar) reject(k, "a vector or a matrix");
  return given;
}

Term Call::vector(std::size_t k) const {
  Term given = column_as_vector(term(k));
  if (given.rank() == Rank::scalar) reject(k, "a vector", "constant(n, value) makes one.");
  if (given.rank() != Rank::vector) {
    reject(k, "a vector", "col(A, j) and diagonal(A) give vectors of a matrix.");
  }
  return given;
}

Term Call::matrix(std::size_t k) const {
  Term given = term(k);
  if (given.rank() == Rank::scalar) reject(k, "a matrix", "s * identity(n) makes one.");
  if (given.rank() == Rank::vector) {
    reject(k, "a matrix", "dot(x, y) multiplies vectors; diag(x) and hstack(x) make matrices.");
  }
  return given;
}

Term Call::dense(std::size_t k) const {
  Term given = matrix(k);
  if (given.rank() != Rank::dense) reject(k, "a dense matrix", "Convert it with dense(...).");
  return given;
}

Term Call::sparse(std::size_t k) const {
  Term given = matrix(k);
  if (given.rank() != Rank::sparse) reject(k, "a sparse matrix", "Convert it with sparse(...).");
  return given;
}

Literal Call::number(std::size_t k) const {
  const std::optional<Value>& given = arguments_[k].value;
  if (!given || !std::holds_alternative<Literal>(*given)) reject(k, "a plain number");
  return std::get<Literal>(*given);
}

std::int64_t Call::whole(std::size_t k) const {
  const std::optional<Value>& given = arguments_[k].value;
  const auto* number = given ? std::get_if<Literal>(&*given) : nullptr;
  if (number != nullptr && number->whole) return *number->whole;
  const double size = number != nullptr && !number->complex ? std::abs(number->value) : 0;
  if (std::isfinite(size) && size >= first_inexact_whole) {
    reject(k, "an exact whole number",
           "One of 2^53 or more must be written out in digits, and be below 2^63.");
  }
  reject(k, "a whole number", "Sizes can be written as A.rows(), A.cols() or x.size().");
}

Term Call::integer(std::size_t k) const {
  const Term given = term(k);
  const bool computed = given.rank() == Rank::scalar && given.element() == Element::i64;
  return computed ? given : untyped::integer(whole(k));
}

Term Call::indices(std::size_t k) const {
  const std::optional<Value>& given = arguments_[k].value;
  if (!given) {
    const Call list = items_of(k, wanted_indices);
    std::vector<std::int64_t> entries(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) entries[i] = list.whole(i);
    return untyped::make_indices(entries, {});
  }
  if (is_indices(*given)) return std::get<Term>(*given);
  if (value_rank(*given) != Rank::vector && !is_sparse_column(*given)) reject(k, wanted_indices);
  const auto entries = whole_entries(require(Need::field, vector(k)));
  if (!entries) {
    reject(k, wanted_indices, "One of its entries is not whole, or too large for its precision.");
  }
  return untyped::make_indices(*entries, {});
}

Range Call::range(std::size_t k) const {
  const Call list = items_of(k, "a range such as {0, 5}");
  if (list.size() != 2 && list.size() != 3) {
    list.fail("a range is {begin, end} or {begin, end, step}.");
  }
  return {list.whole(0), list.whole(1), list.size() == 3 ? list.whole(2) : 1};
}

Element Call::shared(const Value& a, const Value& b) const {
  if (const auto element = shared_element(a, b, scope_->element)) return *element;
  const Element left = value_element(a, scope_->element);
  const Element right = value_element(b, scope_->element);
  const bool single = is_single(scope_->element);
  const Element both =
      io::field_element(single, is_complex_element(left) || is_complex_element(right));
  fail(fmt::format("{}: the element types differ, {} and {}. Convert with cast<{}>(...).", name_,
                   name_of(left), name_of(right), name_of(both)));
}

Term Call::matching(const Term& model, Term array) const {
  static_cast<void>(shared(model, array));  // arrays do not convert, so this is equality
  return array;
}

void Call::require(Need need, Element element) const {
  const bool mask = element == Element::boolean;
  if (need == Need::mask && !mask) {
    fail(fmt::format("{} takes the result of a comparison, such as x != 0.", name_));
  }
  if ((need == Need::order || need == Need::ordered_numbers || need == Need::real) &&
      is_complex_element(element)) {
    fail(fmt::format("{} is not defined for complex numbers. Use real(...) or abs(...) first.",
                     name_));
  }
  if (((need == Need::numbers || need == Need::ordered_numbers) && mask) ||
      ((need == Need::field || need == Need::real) && !is_field_element(element))) {
    fail(fmt::format("{} does not take {}. Convert with cast<{}>(...).", name_,
                     mask ? "the result of a comparison" : "integers", name_of(scope_->element)));
  }
}

Term Call::require(Need need, Term term) const {
  require(need, term.element());
  return term;
}

void Call::fail(const std::string& message) const { throw Mistake(place_, message); }

void Call::reject(std::size_t k, std::string_view wanted, std::string_view advice) const {
  const Argument& argument = arguments_[k];
  std::string found;
  if (!argument.value) {
    found = argument.option != nullptr ? ", but this is an option" : "";
  } else if (!std::holds_alternative<Literal>(*argument.value)) {
    found = ", but this is " + describe(*argument.value);
  }
  throw Mistake(argument.place, fmt::format("{} needs {} here{}.{}{}", name_, wanted, found,
                                            advice.empty() ? "" : " ", advice));
}

}  // namespace lazysparse::detail::text
