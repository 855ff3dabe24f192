#include "compiler/print/quantities.hpp"

#include <fmt/format.h>

#include <array>

namespace lazysparse::detail {

std::string bytes_text(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string shape_text(const Shape& shape) {
  if (shape.rank == Rank::scalar) return "a scalar";
  if (shape.rank == Rank::vector) {
    return fmt::format("a vector of {} {}", shape.rows, shape.rows == 1 ? "entry" : "entries");
  }
  return fmt::format("a {}x{} {} matrix", shape.rows, shape.cols,
                     shape.rank == Rank::dense ? "dense" : "sparse");
}

}  // namespace lazysparse::detail
