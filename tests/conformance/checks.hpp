// Comparisons with a reference, and of errors, that say what differs.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "tests/conformance/transfer.hpp"

namespace lazysparse::test {

/// True if there is no complaint.
class Verdict {
 public:
  explicit Verdict(std::string complaint = {}) : complaint_(std::move(complaint)) {}
  explicit operator bool() const { return complaint_.empty(); }
  [[nodiscard]] const std::string& complaint() const { return complaint_; }

 private:
  std::string complaint_;
};

/// The same kind, shape and pattern, and entries within `tolerance` times the largest expected
/// magnitude. NaN matches nothing.
Verdict matches(const Reference& actual, const Reference& expected, double tolerance = 0);

template <class E>
Verdict matches(const E& actual, const Reference& expected, double tolerance = 0) {
  return matches(fetch(actual), expected, tolerance);
}

/// Exactly the same triplets in the same order.
Verdict matches(const Triplets& actual, const Triplets& expected);

/// A plan has its final form by its third run. An expression keeps its result, so `run` must build
/// it afresh.
inline constexpr int runs_to_final_form = 3;
Verdict matches_on_each_run(const std::function<Reference()>& run, const Reference& expected,
                            double tolerance = 0, int runs = runs_to_final_form);

/// Whether the message has each of the space-separated words, ignoring case. A number must not be
/// part of a longer one.
Verdict mentions(std::string_view message, std::string_view words);

template <class Expected>
Verdict fails_with(std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const Expected& error) {
    return mentions(error.what(), words);
  } catch (const std::exception& error) {
    return Verdict(std::string("the error has another type: ") + error.what());
  }
  return Verdict("nothing was thrown");
}

/// Counts as one assertion, and shows the complaint if it fails.
void report(const Verdict& verdict, const char* text, const char* file, int line);

}  // namespace lazysparse::test

#define CHECK_VERDICT(text, ...) ::lazysparse::test::report(__VA_ARGS__, text, __FILE__, __LINE__)

/// Arguments: an expression or value, its reference, and a tolerance unless it is exact.
#define CHECK_MATCHES(...) CHECK_VERDICT(#__VA_ARGS__, ::lazysparse::test::matches(__VA_ARGS__))

/// As CHECK_MATCHES, but builds and runs the expression until its plan has its final form.
#define CHECK_THRICE(expression, ...)                    \
  CHECK_VERDICT(#expression,                             \
                ::lazysparse::test::matches_on_each_run( \
                    [&] { return ::lazysparse::test::fetch(expression); }, __VA_ARGS__))

/// The expression throws an error of this type, whose message mentions these words.
#define CHECK_ERROR(Type, words, ...)                               \
  CHECK_VERDICT(#__VA_ARGS__, ::lazysparse::test::fails_with<Type>( \
                                  words, [&] { static_cast<void>(__VA_ARGS__); }))
