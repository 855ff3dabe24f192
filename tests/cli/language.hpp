// Inputs for the tests of the expression language.
#pragma once

#include <lazysparse/lazysparse.hpp>

#include "runtime/text/build.hpp"

namespace lazysparse::test {

class LanguageInputs {
 public:
  LanguageInputs() {
    scope.values = {{"A", term_of(A)},
                    {"D", term_of(D)},
                    {"x", term_of(x)},
                    {"y", term_of(y)},
                    {"z", term_of(z)},
                    {"order", term_of(order)},
                    {"mu", detail::text::number_in("0.5").value()}};
  }

  [[nodiscard]] detail::untyped::Term term_for(std::string_view source) const {
    return detail::text::build(detail::text::parse(source), scope);
  }

  Sparse<double> A = Sparse<double>::from_csr(3, 3, {0, 2, 4, 6}, {0, 1, 1, 2, 0, 2},
                                              {4.0, 1.0, 5.0, -2.0, 3.0, 8.0});
  Dense<double> D = Dense<double>::from_columns(3, 3, {1, 0, 3, 4, 5, 0, 7, 8, 10});
  Vector<double> x{1, -2, 3};
  Vector<double> y{4, 0.25, 3};
  Vector<std::complex<double>> z{{1, 2}, {0, -1}, {3, 4}};
  Indices order{2, 0, 1};
  detail::text::Scope scope;
};

}  // namespace lazysparse::test
