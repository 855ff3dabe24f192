#include "runtime/io/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "runtime/io/messages.hpp"

namespace lazysparse::detail::io {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 16;

struct Compression {
  std::string_view signature;
  std::string_view program;
};
constexpr std::array compressions{Compression{"\x1f\x8b", "gzip twice"},
                                  Compression{"BZh", "bzip2"}, Compression{"\3757zXZ", "xz"},
                                  Compression{"\x28\xb5\x2f\xfd", "zstd"},
                                  Compression{"PK\x03\x04", "zip"}};

/// Text copied from a web page has no-break spaces.
void unify_spaces(std::span<char> block) {
  constexpr std::string_view no_break = "\xc2\xa0";
  const std::string_view text(block.data(), block.size());
  for (auto k = text.find(no_break); k != std::string_view::npos; k = text.find(no_break, k)) {
    block[k] = block[k + 1] = ' ';
  }
}

}  // namespace

std::optional<std::string_view> LineReader::next() {
  for (bool more = true;; more = refill()) {
    const std::string_view pending = buffered();
    const std::size_t ending = pending.find('\n');
    const std::string_view line = pending.substr(0, ending);
    if (line.size() > max_line_length) {
      fail_at(source(), number_ + 1,
              fmt::format("the line is longer than the limit of {} characters.{}", max_line_length,
                          line.ends_with('\0') ? zero_bytes_hint : " Is this a text file?"));
    }
    unfinished_ = ending == std::string_view::npos;
    if (unfinished_ && more) continue;
    if (unfinished_ && line.empty()) return std::nullopt;
    begin_ += line.size() + (unfinished_ ? 0 : 1);
    ++number_;
    return line;
  }
}

void LineReader::fail(std::string_view cause) const {
  fail_at(source(), std::max<std::int64_t>(number_, 1), cause);
}

bool LineReader::refill() {
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  buffer_.resize(std::max(buffer_.size(), end_ + block_size + buffer_padding));
  buffer_[end_] = 0;
  std::span block(buffer_.data() + end_, block_size);
  block = block.first(in_->read(block));
  if (block.empty()) return false;
  if (!encoding_) begin_ = skip_signature({block.data(), block.size()});
  if (encoding_ != Encoding::bytes) block = narrow(block);
  unify_endings(block);
  end_ += block.size();
  buffer_[end_] = 0;
  unify_spaces({buffer_.data(), end_});
  return true;
}

/// Sets the encoding, and gives the characters that the byte-order mark takes once narrowed.
std::size_t LineReader::skip_signature(std::string_view start) {
  for (const auto& [signature, program] : compressions) {
    if (start.starts_with(signature)) {
      fail(fmt::format("the file is compressed with {}. Unpack it first.", program));
    }
  }
  constexpr std::size_t tar_signature = 257;
  if (start.find('\0') < tar_signature && start.find("ustar", tar_signature) == tar_signature) {
    fail("the file is a tar archive. Unpack it with tar -xf, and give the .mtx file from it.");
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    encoding_ = start[0] == '\xff' ? Encoding::utf16_little : Encoding::utf16_big;
    return 1;
  }
  encoding_ = Encoding::bytes;
  return start.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

/// UTF-16 is what redirection gives in Windows PowerShell. Only comments need more than ASCII.
std::span<char> LineReader::narrow(std::span<char> block) const {
  const std::size_t low = encoding_ == Encoding::utf16_little ? 0 : 1;
  const std::size_t count = block.size() / 2;
  for (std::size_t k = 0; k < count; ++k) {
    block[k] = block[2 * k + 1 - low] == 0 ? block[2 * k + low] : '?';
  }
  return block.first(count);
}

/// CR becomes LF, and the LF of a CRLF becomes a blank at the start of the next line.
void LineReader::unify_endings(std::span<char> block) {
  const std::string_view text(block.data(), block.size());
  if (std::exchange(after_return_, text.ends_with('\r')) && text.starts_with('\n')) block[0] = ' ';
  for (auto k = text.find('\r'); k != std::string_view::npos; k = text.find('\r', k + 1)) {
    block[k] = '\n';
    if (k + 1 < block.size() && block[k + 1] == '\n') block[k + 1] = ' ';
  }
}

}  // namespace lazysparse::detail::io
