// What the names of a C context mean.
#pragma once

#include <lazysparse/detail/view_terms.hpp>
#include <map>
#include <span>
#include <variant>

#include "runtime/text/syntax.hpp"

namespace lazysparse::detail::c {

struct Array {
  std::shared_ptr<View> view;
  bool is_writable = false;
};

class Bindings {
 public:
  /// A term is a kept result, or indices.
  using Meaning = std::variant<text::Literal, Array, untyped::Term>;

  void bind(std::string_view name, Meaning meaning);
  /// Throws InputError unless the name is that of an array.
  [[nodiscard]] const Array& array(std::string_view name) const;
  /// Unbinds the matrices whose values are to be replaced by those of `matrix`, with another
  /// pattern or in another order.
  void drop_overwritten(std::span<const std::byte> values, const untyped::Term& matrix,
                        bool by_columns);
  /// The formula under the present meanings. Its plan is found by its form, so it is made once.
  [[nodiscard]] untyped::Term build(const text::Formula& formula) const;

 private:
  std::map<std::string, Meaning, std::less<>> meanings_;
};

}  // namespace lazysparse::detail::c
