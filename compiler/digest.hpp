#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lazysparse::detail {

/// A 128-bit hash of a sequence of words: wide enough to stand for the sequence in a cache.
struct Digest {
  std::uint64_t low = 0x243f6a8885a308d3;
  std::uint64_t high = 0x13198a2e03707344;

  template <class Word>
  void add(Word word) {
    const auto bits = static_cast<std::uint64_t>(word);
    low = scramble(low ^ bits) + high;
    high = scramble(high + bits * 0x9e3779b97f4a7c15) ^ low;
  }
  void add(std::string_view text) {
    add(text.size());
    for (const char c : text) add(static_cast<unsigned char>(c));
  }

  friend bool operator==(const Digest&, const Digest&) = default;

 private:
  static std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93;
    x = (x ^ (x >> 29)) * 0xbf58476d1ce4e5b9;
    return x ^ (x >> 32);
  }
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const { return digest.low; }
};

}  // namespace lazysparse::detail
