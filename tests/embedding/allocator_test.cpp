// Device memory from the caller.
#include <array>
#include <map>
#include <new>

#include "tests/embedding/chain.hpp"

namespace lazysparse::test {
namespace {

struct WithLedger {
  Allocator allocator() {
    return {[this](std::size_t bytes) -> void* {
              if (bytes > largest) return refuse();
              void* const block = app->allocate(bytes);
              held[block] = bytes;
              ++calls;
              return block;
            },
            [this](void* block, std::size_t bytes) {
              CHECK(held.at(block) == bytes);
              held.erase(block);
              app->release(block);
            }};
  }

  std::unique_ptr<Application> app = start_application();
  std::map<void*, std::size_t> held;
  std::int64_t calls = 0;
  std::size_t largest = SIZE_MAX;
  std::function<void*()> refuse;
};

TEST_CASE_FIXTURE(WithLedger, "the caller's allocator gives the pool's blocks, and gets all back") {
  const Chain chain(4);
  const Items start = cycling(chain_size, 7);
  {
    const Context context = app->open_context(allocator());
    const ContextScope scope(context);
    const Sparse<double> A = chain.matrix();
    const Vector<double> x(start);
    const auto run = [&] { CHECK((A * (A * x)).to_host() == chain * (chain * start)); };
    for (int k = 0; k < 6; ++k) run();
    CHECK(held.contains(const_cast<double*>(device_data(x).get())));
    CHECK(calls == context.statistics().device_allocations);

    const std::int64_t warm = calls;
    run();
    CHECK(calls == warm);
    const std::size_t with_caches = held.size();
    context.clear_caches();
    CHECK(held.size() < with_caches);
    run();
  }
  CHECK(held.empty());
}

TEST_CASE_FIXTURE(WithLedger, "an allocator with no room is OutOfMemory, and nothing is lost") {
  SUBCASE("null") {
    refuse = [] { return nullptr; };
  }
  SUBCASE("bad_alloc") {
    refuse = []() -> void* { throw std::bad_alloc(); };
  }
  const ContextScope scope(app->open_context(allocator()));
  const Items start = cycling(chain_size, 7);
  Vector<double> x(start);
  largest = 0;
  CHECK_THROWS_WITH_AS(x = x + x, doctest::Contains("The allocator refused"), OutOfMemory);
  largest = SIZE_MAX;
  CHECK((x + x).to_host() == plus(start, start));
}

TEST_CASE_FIXTURE(WithLedger, "an unfit allocator is refused, and gets its block back") {
  CHECK_REFUSED("both", app->open_context({.allocate = allocator().allocate}));
  CHECK_REFUSED("both", app->open_context({.release = allocator().release}));

  auto* const on_device = static_cast<std::byte*>(app->allocate(1024));
  alignas(256) std::array<std::byte, 256> on_host{};
  for (const auto& [block, words] : {std::pair(on_device + 8, "aligned to 256"),
                                     std::pair(on_host.data(), "not in the memory")}) {
    void* released = nullptr;
    const ContextScope scope(
        app->open_context({[given = block](std::size_t) { return given; },
                           [&](void* returned, std::size_t) { released = returned; }}));
    const doctest::Contains message(words);
    CHECK_THROWS_WITH_AS(Vector<double>(Items{1, 2}), message, InputError);
    CHECK(released == block);
  }
  app->release(on_device);
}

TEST_CASE_FIXTURE(WithLedger, "a capture does not call the allocator") {
  const Items start = cycling(chain_size, 7);
  const std::span x(static_cast<double*>(app->allocate(chain_size * sizeof(double))), chain_size);
  app->write(x, start);
  {
    const Context context = app->open_context(allocator());
    const ContextScope scope(context);
    const auto twice = [&] { view(x).assign(view(x) + view(x)); };
    twice();
    const std::int64_t warm = calls;
    const std::array graphs{app->capture(twice), app->capture(twice)};
    CHECK(calls == warm);
    CHECK(context.statistics().device_allocations > warm);
    for (const Launch& launch : graphs) launch();
    CHECK(app->read(x) == times(start, Items(chain_size, 8)));
  }
  CHECK(held.empty());
  app->release(x.data());
}

}  // namespace
}  // namespace lazysparse::test
