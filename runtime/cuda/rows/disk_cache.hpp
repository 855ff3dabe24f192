// Compiled kernels, kept between processes. Any fault of the files only costs a compilation.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/digest.hpp"

namespace lazysparse::detail::cuda {

class DiskCache {
 public:
  /// In LAZYSPARSE_CACHE_DIR, or else in the user's XDG cache. Empty if there is neither.
  [[nodiscard]] static std::filesystem::path default_folder();

  /// The folder is made when first needed. One that others can write to is not used.
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t most_bytes = 256 << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  /// Nothing if the file is missing, damaged or another user's.
  [[nodiscard]] std::optional<std::string> load(const Digest& key) const;
  /// Readers see the whole file or none. Beyond `most_bytes`, the oldest go.
  void store(const Digest& key, std::string_view binary) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const Digest& key) const;
  [[nodiscard]] bool has_private_folder() const;
  void remove_oldest() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace lazysparse::detail::cuda
