#include "tools/cli/inputs.hpp"

#include <fmt/format.h>

#include <iostream>
#include <map>
#include <utility>

#include "runtime/io/elements.hpp"
#include "runtime/io/make_term.hpp"
#include "runtime/io/parse_file.hpp"
#include "runtime/io/parse_matrix.hpp"

namespace lazysparse::cli {
namespace {

namespace io = detail::io;
namespace text = detail::text;

/// Text by name.
using Bindings = std::map<std::string, std::string>;

Bindings split_inputs(const std::vector<std::string>& inputs) {
  Bindings bindings;
  for (const std::string& input : inputs) {
    const std::size_t equals = input.find('=');
    const std::string name = input.substr(0, equals);
    if (equals == std::string::npos || equals + 1 == input.size() || !text::is_name(name)) {
      throw UsageError(
          fmt::format("expected NAME=FILE or NAME=NUMBER, such as A=matrix.mtx, but found '{}'. "
                      "If that is part of the expression, put the expression in quotes.",
                      input));
    }
    if (!bindings.emplace(name, input.substr(equals + 1)).second) {
      throw UsageError(fmt::format("the name {} is given twice.", name));
    }
  }
  return bindings;
}

detail::Rank natural_rank(const io::Header& header) {
  if (header.layout == io::Layout::coordinate) return detail::Rank::sparse;
  return header.cols == 1 ? detail::Rank::vector : detail::Rank::dense;
}

template <class Real>
text::Scope load(const Bindings& bindings, bool complex) {
  text::Scope scope;
  // Each file is read once, since a pipe cannot be read again for a second name.
  std::map<std::string, io::HostMatrix<Real>> files;
  for (const auto& [name, given] : bindings) {
    if (const auto number = text::number_in(given)) {
      complex |= number->complex;
      scope.values.emplace(name, *number);
    } else if (!files.contains(given)) {
      const auto& matrix = files[given] = read_input<Real>(given);
      complex |= matrix.header.field == io::Field::complex;
    }
  }
  for (auto& [file, matrix] : files) {
    const detail::Rank rank = natural_rank(matrix.header);
    const auto term = io::make_term(std::move(matrix), rank, complex, {});
    for (const auto& [name, given] : bindings) {
      if (given == file) scope.values.emplace(name, term);
    }
  }
  scope.element = io::field_element(std::is_same_v<Real, float>, complex);
  return scope;
}

}  // namespace

template <class Real>
io::HostMatrix<Real> read_input(const std::string& file) {
  return file == standard_stream ? io::parse_matrix<Real>(std::cin, "standard input")
                                 : io::parse_file<Real>(file);
}

template io::HostMatrix<double> read_input(const std::string&);

text::Scope load_scope(const Request& request, const text::Formula& formula) {
  const Bindings bindings = split_inputs(request.inputs);
  text::Scope scope = request.precision == Precision::single
                          ? load<float>(bindings, formula.has_imaginary_number)
                          : load<double>(bindings, formula.has_imaginary_number);
  scope.solve_options = request.solve_options;
  return scope;
}

}  // namespace lazysparse::cli
