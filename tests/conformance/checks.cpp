#include "tests/conformance/checks.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <sstream>

namespace lazysparse::test {
namespace {

template <class... Part>
Verdict complain(const Part&... part) {
  std::ostringstream text;
  text.precision(std::numeric_limits<double>::max_digits10);
  (text << ... << part);
  return Verdict(text.str());
}

double largest_finite_magnitude(const Reference& a) {
  double largest = 0;
  a.for_each([&](Index /*i*/, Index /*j*/, Complex value) {
    if (std::isfinite(std::abs(value))) largest = std::max(largest, std::abs(value));
  });
  return largest;
}

std::string lower_case(std::string_view text) {
  std::string lowered;
  for (const unsigned char c : text) lowered += static_cast<char>(std::tolower(c));
  return lowered;
}

bool has_word(const std::string& text, const std::string& word) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    const bool starts_earlier = at > 0 && is_digit(word.front()) && is_digit(text[at - 1]);
    const bool ends_later = is_digit(word.back()) && is_digit(text[at + word.size()]);
    if (!starts_earlier && !ends_later) return true;
  }
  return false;
}

}  // namespace

Verdict matches(const Reference& actual, const Reference& expected, double tolerance) {
  if (actual.kind() != expected.kind()) return complain("the rank is not the expected one");
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) {
    return complain("the shape is ", actual.rows(), 'x', actual.cols(), ", not ", expected.rows(),
                    'x', expected.cols());
  }
  const double bound = tolerance > 0 ? tolerance * largest_finite_magnitude(expected) : 0;
  for (Index i = 0; i < actual.rows(); ++i) {
    for (Index j = 0; j < actual.cols(); ++j) {
      if (actual.stores(i, j) != expected.stores(i, j)) {
        return complain("entry (", i, ", ", j, ") is ", actual.stores(i, j) ? "extra" : "missing");
      }
      const Complex got = actual.at(i, j);
      const Complex wanted = expected.at(i, j);
      if (got == wanted || std::abs(got - wanted) <= bound) continue;
      return complain("entry (", i, ", ", j, ") is ", got, ", not within ", bound, " of ", wanted);
    }
  }
  return Verdict();
}

Verdict matches(const Triplets& actual, const Triplets& expected) {
  if (actual.rows != expected.rows || actual.cols != expected.cols ||
      actual.row_indices != expected.row_indices || actual.columns != expected.columns) {
    return complain("the pattern is not the expected one");
  }
  const auto entries = [](const Triplets& a) {
    return tabulate(std::ssize(a.entries), [&](Index k) { return a.entries[k]; });
  };
  return matches(entries(actual), entries(expected));
}

Verdict matches_on_each_run(const std::function<Reference()>& run, const Reference& expected,
                            double tolerance, int runs) {
  for (int count = 1; count <= runs; ++count) {
    try {
      const Verdict verdict = matches(run(), expected, tolerance);
      if (!verdict) return complain("run ", count, ": ", verdict.complaint());
    } catch (const std::exception& error) {
      return complain("run ", count, " threw: ", error.what());
    }
  }
  return Verdict();
}

Verdict mentions(std::string_view message, std::string_view words) {
  const std::string text = lower_case(message);
  std::istringstream wanted(lower_case(words));
  for (std::string word; wanted >> word;) {
    if (!has_word(text, word)) return complain("'", word, "' is not in the message: ", message);
  }
  return Verdict();
}

void report(const Verdict& verdict, const char* text, const char* file, int line) {
  if (verdict) {
    CHECK(static_cast<bool>(verdict));  // so that doctest counts it
  } else {
    const std::string message = std::string(text) + "\n  " + verdict.complaint();
    ADD_FAIL_CHECK_AT(file, line, message);
  }
}

}  // namespace lazysparse::test
