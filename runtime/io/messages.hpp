// The form of the reader's errors.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lazysparse::detail::io {

/// Throws InputError.
[[noreturn]] void fail_at(std::string_view source, std::int64_t line, std::string_view cause);

/// Text from a file in quotes, short and safe to print on a terminal.
[[nodiscard]] std::string excerpt(std::string_view text);

/// With all that could steer a terminal spelled out, but line breaks.
[[nodiscard]] std::string printable_lines(std::string_view text);

}  // namespace lazysparse::detail::io
