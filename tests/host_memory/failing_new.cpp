#include "tests/host_memory/failing_new.hpp"

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <lazysparse/errors.hpp>
#include <new>
#include <utility>

namespace {

struct Refusals {
  std::int64_t first = 0;
  std::int64_t end = 0;
  std::int64_t requests = 0;
};
thread_local Refusals plan_of_refusals;

}  // namespace

// A sanitizer's own version of this form would not go through the other.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  const std::int64_t request = plan_of_refusals.requests++;
  const bool fails = plan_of_refusals.first <= request && request < plan_of_refusals.end;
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

void refuse_allocation_after(std::int64_t count) { plan_of_refusals = {count, count + 1}; }

void refuse_all_after(std::int64_t count) { plan_of_refusals = {count, INT64_MAX}; }

bool stop_refusing() {
  const Refusals past = std::exchange(plan_of_refusals, {});
  return past.requests > past.first;
}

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
