// Pointing at a mistake in an expression, and guessing what was meant.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lazysparse::detail::text {

/// Bytes of the source, half open.
struct Place {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// Thrown where the source is not at hand; parse and build turn it into an InputError.
class Mistake : public std::runtime_error {
 public:
  Mistake(Place place, const std::string& message) : runtime_error(message), place_(place) {}

  [[nodiscard]] Place place() const { return place_; }

 private:
  Place place_;
};

/// The message, then the source around `place`, then a caret under it.
[[nodiscard]] std::string point_at(std::string_view source, Place place, std::string_view message);

/// " Did you mean 'x'?", or nothing if no candidate is close.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     const std::vector<std::string_view>& candidates);

}  // namespace lazysparse::detail::text
