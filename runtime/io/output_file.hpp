#pragma once

#include <filesystem>
#include <string_view>

namespace lazysparse::detail::io {

/// A file that takes the place of `path` on commit, and otherwise leaves no trace. Devices, pipes
/// and open descriptors such as /dev/stdout cannot be replaced, and are written directly.
/// Failures are InputError.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

 private:
  void open_draft();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// `path_` after symbolic links, so that they stay links.
  std::filesystem::path target_;
  /// Empty when writing directly, and after commit.
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

}  // namespace lazysparse::detail::io
