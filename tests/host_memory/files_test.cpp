// Each allocation by `new` fails in turn, while files are written and read.
#include <doctest/doctest.h>

#include <filesystem>
#include <lazysparse/lazysparse.hpp>

#include "runtime/cuda/rows/disk_cache.hpp"
#include "tests/host_memory/failing_new.hpp"
#include "tests/support/scratch.hpp"

namespace lazysparse::test {
namespace {

TEST_CASE("a file is written and read whole or not at all, and no draft stays") {
  const ContextScope scope(Context::cpu({.threads = 1}));
  const auto matrix = Sparse<double>::from_csr(2, 2, {0, 1, 2}, {1, 0}, {0.1, 3});
  for (const char* name : {"a.mtx", "a.mtx.gz"}) {
    const Scratch scratch;
    const std::filesystem::path path = scratch.write(name, "old");
    const auto check_folder = [&](bool threw) {
      REQUIRE(scratch.file_count() == 1);
      REQUIRE((scratch.read(name) == "old") == threw);
      scratch.write(name, "old");
    };
    refuse_each_allocation([&] { write_matrix_market(path, matrix); }, check_folder);

    write_matrix_market(path, matrix);
    Sparse<double> read;
    const auto check_matrix = [&](bool threw) {
      REQUIRE((threw ? read.rows() == 0 : norm(read - matrix).value() == 0));
      read = {};
    };
    refuse_each_allocation([&] { read = read_sparse<double>(path); }, check_matrix);
  }
}

TEST_CASE("a kernel is stored whole or not at all, and no draft stays") {
  const Scratch scratch;
  const detail::cuda::DiskCache cache(scratch.folder());
  const std::string binary(100, 'x');
  const auto check_cache = [&](bool threw) {
    const auto stored = cache.load({});
    REQUIRE((stored ? *stored == binary : threw));
    REQUIRE(scratch.file_count() == (stored ? 1 : 0));
  };
  refuse_each_allocation([&] { cache.store({}, binary); }, check_cache);
}

}  // namespace
}  // namespace lazysparse::test
