#include "tests/host_memory/failing_new.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <lazysparse/errors.hpp>
#include <new>
#include <utility>

namespace {

constexpr std::int64_t no_failure = -1;
thread_local std::int64_t allocations_until_failure = no_failure;

}  // namespace

// A sanitizer's own version of this form would not go through the other.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  const bool fails = allocations_until_failure == 0;
  if (allocations_until_failure != no_failure) --allocations_until_failure;
  return fails ? nullptr : std::malloc(bytes == 0 ? 1 : bytes);
}
void* operator new(std::size_t bytes) {
  void* const block = operator new(bytes, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  std::free(block);
}

namespace lazysparse::test {
namespace {

std::ptrdiff_t open_file_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

}  // namespace

void refuse_allocation_after(std::int64_t count) { allocations_until_failure = count; }

bool stop_refusing() { return std::exchange(allocations_until_failure, no_failure) == no_failure; }

void refuse_each_allocation(const std::function<void()>& work,
                            const std::function<void(bool)>& check) {
  const std::ptrdiff_t open_files = open_file_count();
  for (std::int64_t k = 0;; ++k) {
    CAPTURE(k);
    bool is_refused = false;
    refuse_allocation_after(k);
    try {
      work();
    } catch (const OutOfMemory&) {
      is_refused = true;
    } catch (const std::bad_alloc&) {
      is_refused = true;
    }
    const bool was_reached = stop_refusing();
    REQUIRE(open_file_count() == open_files);
    check(is_refused);
    if (was_reached) continue;
    CHECK_FALSE(is_refused);
    CHECK(k > 10);
    return;
  }
}

}  // namespace lazysparse::test
