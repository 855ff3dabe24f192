// Lines from a stream in bounded memory, whatever its line endings and byte-order mark.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/io/gzip.hpp"

namespace lazysparse::detail::io {

inline constexpr std::size_t max_line_length = std::size_t{1} << 20;
inline constexpr std::size_t buffer_padding = 8;

/// A download that was given its full size in advance ends so.
inline constexpr std::string_view zero_bytes_hint =
    " It ends in zero bytes, so the file seems to be truncated, or is not text.";

class LineReader {
 public:
  explicit LineReader(UnpackedInput& in) : in_(&in) {}

  /// The next line without its ending, valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next();

  /// What has arrived after the latest line. `buffer_padding` bytes follow it, the first a zero.
  [[nodiscard]] std::string_view buffered() const {
    return {buffer_.data() + begin_, end_ - begin_};
  }
  /// Passes whole `lines` of buffered(), which end at `position`.
  void skip_to(const char* position, std::int64_t lines) {
    begin_ = static_cast<std::size_t>(position - buffer_.data());
    number_ += lines;
  }

  [[nodiscard]] const std::string& source() const { return in_->source(); }
  /// Of the latest line, from 1.
  [[nodiscard]] std::int64_t number() const { return number_; }
  /// To end a message with. Empty unless the stream ended in the middle of the latest line.
  [[nodiscard]] std::string_view truncation_hint() const {
    return unfinished_ ? " The file ends here; it seems to be truncated." : "";
  }

  /// Throws InputError for the latest line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  enum class Encoding : unsigned char { bytes, utf16_little, utf16_big };

  bool refill();
  std::size_t skip_signature(std::string_view start);
  [[nodiscard]] std::span<char> narrow(std::span<char> block) const;
  void unify_endings(std::span<char> block);

  UnpackedInput* in_;
  std::vector<char> buffer_ = std::vector<char>(buffer_padding);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::int64_t number_ = 0;
  std::optional<Encoding> encoding_;
  bool after_return_ = false;
  bool unfinished_ = false;
};

}  // namespace lazysparse::detail::io
