#include "tools/cli/inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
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

void refuse_misspelt_number(const std::string& name, const std::string& given) {
  std::error_code ignored;
  if (given.find_first_of("0123456789") == std::string::npos ||
      given.find_first_not_of("0123456789+-.,eEdDij") != std::string::npos ||
      std::filesystem::exists(given, ignored)) {
    return;
  }
  throw InputError(
      fmt::format("{}={} is neither a file nor a number. Write numbers as 0.5, 1e-8 or 1+2i, with "
                  "a decimal point and within the range of a double.",
                  name, given));
}

template <class Real>
text::Scope load(const Bindings& bindings, bool complex, ProgressLine& progress) {
  text::Scope scope;
  // Each file is read once, since a pipe cannot be read again for a second name.
  std::map<std::string, io::HostMatrix<Real>> files;
  for (const auto& [name, given] : bindings) {
    if (const auto number = text::number_in(given)) {
      complex |= number->complex;
      scope.values.emplace(name, *number);
    } else if (!files.contains(given)) {
      refuse_misspelt_number(name, given);
      const auto& matrix = files[given] = read_input<Real>(given, progress);
      complex |= matrix.header.field == io::Field::complex;
    }
  }
  for (auto& [file, matrix] : files) {
    progress.show("storing " + matrix.header.source);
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
io::HostMatrix<Real> read_input(const std::string& file, ProgressLine& progress) {
  const std::string source = file == standard_stream ? "standard input" : file;
  const std::string name = std::filesystem::path(source).filename();
  if (file == standard_stream && ::isatty(STDIN_FILENO) == 1) progress.end();  // someone is typing
  progress.show("reading " + name);
  const io::ReadObserver observer = [&](std::int64_t read, std::int64_t promised) {
    progress.show(
        fmt::format("reading {}: {}% of {} entries", name, 100 * read / promised, promised));
  };
  return file == standard_stream ? io::parse_matrix<Real>(std::cin, source, {}, observer)
                                 : io::parse_file<Real>(file, observer);
}

template io::HostMatrix<double> read_input(const std::string&, ProgressLine&);

void check_request(const Request& request, const text::Formula& formula) {
  text::Scope names;
  for (const auto& [name, given] : split_inputs(request.inputs)) names.values[name] = {};
  text::check_words(formula, names);
  for (const auto& [name, source] : request.solver.formulas) {
    text::check_words(text::parse(source), names);
  }
  const auto is_called = [&](std::string_view function) { return text::calls(formula, function); };
  for (const auto& [flag, functions] : request.solver.given) {
    if (std::ranges::any_of(functions, is_called)) continue;
    throw UsageError(fmt::format("{} is an option of {}, which the expression does not call.", flag,
                                 fmt::join(functions, " and ")));
  }
}

text::Scope load_scope(const Request& request, const text::Formula& formula,
                       ProgressLine& progress) {
  const Bindings bindings = split_inputs(request.inputs);
  bool complex = formula.has_imaginary_number;
  for (const auto& [name, source] : request.solver.formulas) {
    complex |= text::parse(source).has_imaginary_number;
  }
  text::Scope scope = request.precision == Precision::single
                          ? load<float>(bindings, complex, progress)
                          : load<double>(bindings, complex, progress);
  scope.solve_options = request.solver.solve;
  scope.lstsq_options = request.solver.lstsq;
  for (const auto& [name, source] : request.solver.formulas) {
    text::set_option(scope, name, text::parse(source));
  }
  return scope;
}

}  // namespace lazysparse::cli
