#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>
#include <set>
#include <vector>

#include "runtime/cuda/rows/disk_cache.hpp"
#include "tests/support/child_process.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::detail::cuda {
namespace {

namespace fs = std::filesystem;
using test::start_process;
using test::succeeds;

constexpr uid_t nobody = 65534;

/// Who may write anywhere, and give files away.
bool is_root() { return ::geteuid() == 0; }

Digest key_of(int number) {
  Digest key;
  key.add(number);
  return key;
}

struct CacheFolder {
  [[nodiscard]] std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  test::Scratch scratch;
  fs::path root = scratch.folder();
  fs::path folder = root / "cache" / "kernels";
  DiskCache cache{folder};
  std::string binary{"\177ELF\0\n and more", 15};
};

TEST_CASE_FIXTURE(CacheFolder, "the kernel cache returns what was stored, to its user alone") {
  CHECK_FALSE(cache.load(key_of(1)));
  cache.store(key_of(1), binary);
  CHECK(DiskCache(folder).load(key_of(1)) == binary);
  CHECK_FALSE(cache.load(key_of(2)));
  REQUIRE(files().size() == 1);
  CHECK(fs::status(folder).permissions() == fs::perms::owner_all);
  CHECK(fs::status(files()[0]).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_FIXTURE(CacheFolder, "a damaged kernel file is a miss, and is replaced") {
  cache.store(key_of(1), binary);
  const fs::path file = files().at(0);
  SUBCASE("empty") { fs::resize_file(file, 0); }
  SUBCASE("truncated") { fs::resize_file(file, fs::file_size(file) - 1); }
  SUBCASE("changed") { std::fstream(file).seekp(-1, std::ios::end).put('?'); }
  SUBCASE("writable by others") {
    fs::permissions(file, fs::perms::others_write, fs::perm_options::add);
  }
  SUBCASE("writable by the group") {
    fs::permissions(file, fs::perms::group_write, fs::perm_options::add);
  }
  if (is_root()) SUBCASE("another user's") {
      REQUIRE(::chown(file.c_str(), nobody, nobody) == 0);
    }
  SUBCASE("that of another key") {
    fs::remove(file);
    cache.store(key_of(2), binary);
    fs::rename(files().at(0), file);
  }
  CHECK_FALSE(cache.load(key_of(1)));
  cache.store(key_of(1), binary);
  CHECK(cache.load(key_of(1)) == binary);
}

TEST_CASE_FIXTURE(CacheFolder, "a kernel folder that is shared or cannot be made is not used") {
  SUBCASE("shared") {
    cache.store(key_of(1), binary);
    fs::permissions(folder, fs::perms::all);
  }
  SUBCASE("a file is in the way") { std::ofstream(root / "cache").put('x'); }
  SUBCASE("there is no home") { cache = DiskCache(""); }
  const auto count_all = [&] { return std::distance(fs::recursive_directory_iterator(root), {}); };
  const auto before = count_all();
  CHECK(succeeds(start_process([&] {
    fs::current_path(root);
    cache.store(key_of(2), binary);
    return true;
  })));
  CHECK(count_all() == before);
  CHECK_FALSE(cache.load(key_of(1)));
}

TEST_CASE("the kernel folder follows the environment, and is never a relative one by accident") {
  const auto folder_with = [](const char* chosen, const char* caches, const char* home) {
    const test::ScopedVariable first("LAZYSPARSE_CACHE_DIR", chosen);
    const test::ScopedVariable second("XDG_CACHE_HOME", caches);
    const test::ScopedVariable third("HOME", home);
    return DiskCache::default_folder();
  };
  CHECK(folder_with("/chosen", "/caches", "/me") == "/chosen/kernels");
  CHECK(folder_with("", "/caches", "/me") == "/caches/lazysparse/kernels");
  CHECK(folder_with("", "caches", "/me") == "/me/.cache/lazysparse/kernels");
  CHECK(folder_with("", "", "").empty());
}

TEST_CASE_FIXTURE(CacheFolder, "the kernel cache removes no file but its own") {
  cache.store(key_of(1), binary);
  const std::string own = files().at(0).filename();
  const std::set<fs::path> others{folder / "kernel-image.tar", folder / (own + ".txt"),
                                  folder / (own + ".backup.gz"), folder / "notes",
                                  folder / "kernel-0123456789abcdef0123456789abc.gz"};
  for (const fs::path& other : others) std::ofstream(other) << "mine";
  std::ofstream(folder / (own + ".Ab12Cd")) << "left by a store that was interrupted";
  DiskCache(folder, 0).store(key_of(2), binary);
  CHECK(std::set<fs::path>(fs::directory_iterator(folder), {}) == others);
}

TEST_CASE_FIXTURE(CacheFolder, "the kernel cache drops its oldest files") {
  cache.store(key_of(1), binary);
  cache = DiskCache(folder, 3 * fs::file_size(files().at(0)) - 1);
  fs::last_write_time(files().at(0), fs::file_time_type::clock::now() - std::chrono::hours(1));
  cache.store(key_of(2), binary);
  cache.store(key_of(3), binary);
  CHECK(files().size() == 2);
  CHECK_FALSE(cache.load(key_of(1)));
}

TEST_CASE_FIXTURE(CacheFolder, "a full disk leaves no partial kernel, and keeps the old one") {
  cache.store(key_of(1), binary);
  CHECK(succeeds(start_process([&] {
    const rlimit little_room{1000, 1000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || ::setrlimit(RLIMIT_FSIZE, &little_room) != 0) {
      return false;
    }
    for (const int number : {1, 2}) cache.store(key_of(number), std::string(100'000, 'x'));
    return true;
  })));
  CHECK(cache.load(key_of(1)) == binary);
  CHECK(files().size() == 1);
}

TEST_CASE_FIXTURE(CacheFolder, "a kernel folder that is read-only is still read") {
  if (is_root()) REQUIRE(::chown(root.c_str(), nobody, nobody) == 0);
  CHECK(succeeds(start_process([&] {
    if (is_root() && ::setuid(nobody) != 0) return false;
    cache.store(key_of(1), binary);
    fs::permissions(folder, fs::perms::owner_write, fs::perm_options::remove);
    cache.store(key_of(2), binary);
    return cache.load(key_of(1)) == binary && !cache.load(key_of(2));
  })));
  fs::permissions(folder, fs::perms::owner_all);
}

TEST_CASE_FIXTURE(CacheFolder, "writers of one kernel never expose a partial file") {
  const std::string large(100'000, 'x');
  const auto use = [&] {
    bool is_whole = true;
    for (int round = 0; round < 20; ++round) {
      cache.store(key_of(1), large);
      is_whole &= cache.load(key_of(1)) == large;
    }
    return is_whole;
  };
  const pid_t process = start_process(use);
  auto thread = std::async(std::launch::async, use);
  CHECK(use());
  CHECK(thread.get());
  CHECK(succeeds(process));
  CHECK(files().size() == 1);
}

}  // namespace
}  // namespace lazysparse::detail::cuda
