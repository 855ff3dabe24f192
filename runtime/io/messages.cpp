#include "runtime/io/messages.hpp"

#include <fmt/format.h>

#include <lazysparse/errors.hpp>

namespace lazysparse::detail::io {

void fail_at(std::string_view source, std::int64_t line, std::string_view cause) {
  throw InputError(fmt::format("{}, line {}: {}", source, line, cause));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) {
    if (c >= ' ' && c <= '~') {
      shown += c;
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace lazysparse::detail::io
