#include "tools/cli/picture.hpp"

#include <algorithm>
#include <string_view>

namespace lazysparse::cli {

std::string sparsity_picture(const Entries& entries, std::int64_t rows, std::int64_t cols) {
  constexpr std::string_view shades = " .:+*#";
  constexpr std::int64_t most_lines = 24;
  // A character is about twice as tall as wide, so a square takes twice as many across.
  const std::int64_t longer = std::max(rows, cols);
  const auto cells = [&](std::int64_t size, std::int64_t most) {
    return std::min(size, std::max(most * size / longer, most / 6));
  };
  const std::int64_t height = cells(rows, most_lines);
  const std::int64_t width = cells(cols, 2 * most_lines);

  std::vector<std::int64_t> counts(height * width);
  for (const Entry& entry : entries) {
    ++counts[entry.row * height / rows * width + entry.col * width / cols];
  }
  const std::int64_t fullest = std::max<std::int64_t>(std::ranges::max(counts), 1);
  constexpr auto darkest = static_cast<std::int64_t>(shades.size() - 1);

  const std::string edge = '+' + std::string(width, '-') + "+\n";
  std::string picture = edge;
  for (std::int64_t i = 0; i < height; ++i) {
    picture += '|';
    for (std::int64_t j = 0; j < width; ++j) {
      picture += shades[(counts[i * width + j] * darkest + fullest - 1) / fullest];
    }
    picture += "|\n";
  }
  return picture + edge;
}

}  // namespace lazysparse::cli
