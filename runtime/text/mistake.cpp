#include "runtime/text/mistake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lazysparse::detail::text {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t differs = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + differs});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

/// One column for each byte, so that the caret lines up.
char printable(char c) {
  if (c == '\n' || c == '\r' || c == '\t') return ' ';
  return c >= ' ' && c <= '~' ? c : '?';
}

}  // namespace

std::string point_at(std::string_view source, Place place, std::string_view message) {
  constexpr std::size_t width = 90;
  const std::size_t first =
      source.size() > width && place.begin > width / 2 ? place.begin - width / 2 : 0;
  std::string shown(source.substr(first, width));
  std::ranges::transform(shown, shown.begin(), printable);
  const std::string_view lead = first > 0 ? "..." : "";
  const std::size_t column = place.begin - first;
  const std::size_t length = std::max<std::size_t>(std::min(place.end - first, width) - column, 1);
  return fmt::format("{}\n  {}{}{}\n  {}^{}", message, lead, shown,
                     first + width < source.size() ? "..." : "",
                     std::string(lead.size() + column, ' '), std::string(length - 1, '~'));
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& candidates) {
  constexpr std::size_t most_edits = 3;
  std::size_t to_beat = std::min(word.size() / 3, most_edits) + 1;
  std::string_view best;
  for (const std::string_view candidate : candidates) {
    if (word.size() > candidate.size() + most_edits) continue;
    const std::size_t distance = edit_distance(word, candidate);
    if (distance < to_beat) {
      to_beat = distance;
      best = candidate;
    }
  }
  return best.empty() ? "" : fmt::format(" Did you mean '{}'?", best);
}

}  // namespace lazysparse::detail::text
