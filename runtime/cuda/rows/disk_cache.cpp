#include "runtime/cuda/rows/disk_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <tuple>
#include <vector>

namespace lazysparse::detail::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "kernel-";
constexpr std::string_view temporary_suffix = ".XXXXXX";
constexpr off_t largest_file = off_t{64} << 20;

class File {
 public:
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (is_open()) ::close(descriptor_);
  }

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

fs::path path_from_environment(const char* name) {
  const char* value = ::secure_getenv(name);
  return value == nullptr ? "" : value;
}

bool is_private(const struct stat& status) {
  return status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string hex(const Digest& digest) {
  return fmt::format("{:016x}{:016x}", digest.high, digest.low);
}

/// A kernel, or what an interrupted `store` left. The folder may hold other files of the user's.
bool is_own_name(std::string_view name) {
  const std::size_t length = file_prefix.size() + hex({}).size();
  return name.starts_with(file_prefix) &&
         (name.size() == length || name.size() == length + temporary_suffix.size()) &&
         name.find_first_not_of("0123456789abcdef", file_prefix.size()) >= length;
}

/// A file starts with this. It covers the key too, so a file under a wrong name is damaged.
std::string checksum(Digest key, std::string_view binary) {
  key.add(binary);
  return hex(key);
}

}  // namespace

fs::path DiskCache::default_folder() {
  if (const fs::path chosen = path_from_environment("LAZYSPARSE_CACHE_DIR"); !chosen.empty()) {
    return chosen / "kernels";
  }
  fs::path base = path_from_environment("XDG_CACHE_HOME");
  if (!base.is_absolute()) base = path_from_environment("HOME") / ".cache";
  return base.is_absolute() ? base / "lazysparse" / "kernels" : fs::path();
}

std::optional<std::string> DiskCache::load(const Digest& key) const {
  if (!has_private_folder()) return std::nullopt;
  const File file(::open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status {};
  if (!file.is_open() || ::fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode) ||
      !is_private(status) || status.st_size > largest_file) {
    return std::nullopt;
  }
  std::string content(status.st_size, '\0');
  if (::read(file.descriptor(), content.data(), content.size()) != status.st_size) {
    return std::nullopt;
  }
  std::string binary = content.substr(std::min(content.size(), hex(key).size()));
  if (!content.starts_with(checksum(key, binary))) return std::nullopt;
  return binary;
}

void DiskCache::store(const Digest& key, std::string_view binary) const {
  std::error_code ignored;
  fs::create_directories(folder_.parent_path(), ignored);
  ::mkdir(folder_.c_str(), S_IRWXU);
  if (!has_private_folder()) return;

  const std::string content = checksum(key, binary).append(binary);
  const fs::path path = path_of(key);
  std::string temporary = path.string().append(temporary_suffix);
  const File file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file.is_open()) return;
  const ssize_t written = ::write(file.descriptor(), content.data(), content.size());
  if (written != std::ssize(content) || ::rename(temporary.c_str(), path.c_str()) != 0) {
    ::unlink(temporary.c_str());
  }
  remove_oldest();
}

fs::path DiskCache::path_of(const Digest& key) const {
  return folder_ / fmt::format("{}{}", file_prefix, hex(key));
}

bool DiskCache::has_private_folder() const {
  struct stat status {};
  return ::stat(folder_.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status);
}

void DiskCache::remove_oldest() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::uintmax_t total = 0;
  // libstdc++'s directory_iterator ends the process if it cannot allocate a name.
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder_.c_str()), ::closedir);
  if (!listing) return;
  std::error_code error;
  while (const dirent* entry = ::readdir(listing.get())) {
    if (!is_own_name(entry->d_name)) continue;
    const fs::path path = folder_ / entry->d_name;
    const std::uintmax_t bytes = fs::file_size(path, error);
    if (error) continue;
    files.emplace_back(fs::last_write_time(path, error), bytes, path);
    total += bytes;
  }
  std::sort(files.begin(), files.end());
  for (const auto& [time, bytes, path] : files) {
    if (total <= most_bytes_) return;
    fs::remove(path, error);
    total -= bytes;
  }
}

}  // namespace lazysparse::detail::cuda
