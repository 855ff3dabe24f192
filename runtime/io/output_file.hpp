#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "runtime/io/gzip.hpp"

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
  void name_draft(const std::function<bool(const char*)>& create);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// `path_` after symbolic links, so that they stay links.
  std::filesystem::path target_;
  /// Empty when writing directly, while the draft has no name, and after commit.
  std::filesystem::path draft_;
  bool unnamed_ = false;
  int descriptor_ = -1;
};

/// An OutputFile with all that `produce` writes to its argument, gzipped if its name ends in .gz.
void write_file(const std::filesystem::path& path, const std::function<void(const Sink&)>& produce);

}  // namespace lazysparse::detail::io
