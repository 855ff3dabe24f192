// One use of an operation: its arguments, and the checks that make them safe for detail::untyped.
#pragma once

#include <lazysparse/detail/structure_terms.hpp>

#include "runtime/text/value_types.hpp"

namespace lazysparse::detail::text {

struct Argument {
  Place place = {};
  /// Empty for a list, for an option, and for an option's word that names no value.
  std::optional<Value> value = {};
  /// Of a list; an option has one.
  std::vector<Argument> items = {};
  /// Set for `.name = item`.
  const Syntax* option = nullptr;
};

/// What an operation asks of its elements.
enum class Need : unsigned char { anything, numbers, ordered_numbers, order, field, real, mask };

/// Every accessor throws Mistake if its argument is not of the kind that it gives. A sparse matrix
/// of one column passes as a vector, and so does a list of numbers.
class Call {
 public:
  Call(std::string_view name, Place place, std::vector<Argument> arguments,
       std::optional<Element> type, const Scope& scope);

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  [[nodiscard]] const Argument& operator[](std::size_t k) const { return arguments_[k]; }
  [[nodiscard]] const Scope& scope() const { return *scope_; }
  /// The type in angle brackets, or else the scope's.
  [[nodiscard]] Element type() const { return type_.value_or(scope_->element); }
  /// The same operation, on the items of a list.
  [[nodiscard]] Call items_of(std::size_t k, std::string_view wanted) const;

  [[nodiscard]] Value value(std::size_t k) const;
  [[nodiscard]] Term term(std::size_t k) const;
  [[nodiscard]] Term array(std::size_t k) const;
  [[nodiscard]] Term vector(std::size_t k) const;
  [[nodiscard]] Term matrix(std::size_t k) const;
  [[nodiscard]] Term dense(std::size_t k) const;
  [[nodiscard]] Term sparse(std::size_t k) const;
  [[nodiscard]] Literal number(std::size_t k) const;
  [[nodiscard]] std::int64_t whole(std::size_t k) const;
  /// A whole number or an integer scalar.
  [[nodiscard]] Term integer(std::size_t k) const;
  [[nodiscard]] Term indices(std::size_t k) const;
  [[nodiscard]] Range range(std::size_t k) const;

  /// The element type that both convert to.
  [[nodiscard]] Element shared(const Value& a, const Value& b) const;
  /// Gives `array`, if it has the element type of `model`.
  [[nodiscard]] Term matching(const Term& model, Term array) const;
  void require(Need need, Element element) const;
  /// Gives `term`, if its elements are as needed.
  [[nodiscard]] Term require(Need need, Term term) const;

  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void reject(std::size_t k, std::string_view wanted,
                           std::string_view advice = {}) const;

 private:
  [[nodiscard]] Term vector_from_list(std::size_t k) const;

  std::string_view name_;
  Place place_;
  std::vector<Argument> arguments_;
  std::optional<Element> type_;
  const Scope* scope_;
};

[[nodiscard]] bool is_sparse_column(const Value& value);
/// Such a column as a vector; any other term as it is.
[[nodiscard]] Term column_as_vector(const Term& term);

}  // namespace lazysparse::detail::text
