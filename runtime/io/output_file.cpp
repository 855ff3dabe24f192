#include "runtime/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <lazysparse/errors.hpp>
#include <optional>
#include <system_error>
#include <utility>

namespace lazysparse::detail::io {
namespace {

namespace fs = std::filesystem;

std::optional<int> descriptor_named_by(const fs::path& path) {
  std::error_code error;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", error)) return std::nullopt;
  const std::string name = path.filename().string();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return descriptor;
}

/// Stops at /dev/fd/N: behind it may be a regular file that the shell has open.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && !descriptor_named_by(path); ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

constexpr const char* open_files = "/proc/self/fd";

/// A file that vanishes even if the process is killed, or -1 where the system has no such thing.
int open_unnamed([[maybe_unused]] const fs::path& folder, [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
  if (::access(open_files, X_OK) == 0) {
    return ::open((folder / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  }
#endif
  return -1;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), target_(follow_links(path_)) {
  std::error_code error;
  const fs::file_type type = fs::status(target_, error).type();
  if (const auto descriptor = descriptor_named_by(target_)) {
    descriptor_ = ::fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (type != fs::file_type::not_found && type != fs::file_type::regular) {
    descriptor_ = ::open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (type == fs::file_type::not_found || ::access(target_.c_str(), W_OK) == 0) {
    open_draft();
  }
  if (descriptor_ < 0) fail();
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

/// Beside the target, since renaming is atomic only within a file system.
void OutputFile::open_draft() {
  constexpr mode_t everyone_may_read_and_write = 0666;
  struct stat old {};
  const bool replacing = ::stat(target_.c_str(), &old) == 0;
  const mode_t mode = replacing ? old.st_mode & ACCESSPERMS : everyone_may_read_and_write;
  descriptor_ = open_unnamed(target_.parent_path(), mode);
  unnamed_ = descriptor_ >= 0;
  if (!unnamed_) {
    name_draft([&](const char* name) {
      descriptor_ = ::open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      return descriptor_ >= 0;
    });
  }
  if (replacing) ::fchmod(descriptor_, mode);  // undoes the umask, where the file system can
}

void OutputFile::name_draft(const std::function<bool(const char*)>& create) {
  for (int attempt = 0; draft_.empty(); ++attempt) {
    fs::path name =
        target_.parent_path() / fmt::format(".lazysparse-{}-{}.tmp", ::getpid(), attempt);
    if (create(name.c_str())) {
      draft_ = std::move(name);  // a copy could throw, and leave the file behind
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

void OutputFile::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      fail();
    }
  }
}

void OutputFile::commit() {
  const bool drafted = unnamed_ || !draft_.empty();
  if (drafted && ::fsync(descriptor_) != 0 && errno != EINVAL) fail();
  if (unnamed_) {
    const std::string file = fmt::format("{}/{}", open_files, descriptor_);
    name_draft([&](const char* name) {
      return ::linkat(AT_FDCWD, file.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
  }
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (drafted && ::rename(draft_.c_str(), target_.c_str()) != 0) fail();
  draft_.clear();
}

void OutputFile::fail() const {
  const std::string reason = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot write '{}': {}.", path_.string(), reason));
}

void write_file(const fs::path& path, const std::function<void(const Sink&)>& produce) {
  OutputFile file(path);
  const Sink to_file = [&](std::string_view text) { file.write(text); };
  if (path.extension() == ".gz") {
    write_gzipped(to_file, produce);
  } else {
    produce(to_file);
  }
  file.commit();
}

}  // namespace lazysparse::detail::io
