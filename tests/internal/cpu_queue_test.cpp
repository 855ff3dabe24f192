#include <atomic>
#include <lazysparse/errors.hpp>

#include "runtime/cpu/row_chunks.hpp"
#include "tests/internal/cpu_support.hpp"

namespace lazysparse::detail::cpu::test {

TEST_CASE("cpu: options are checked and honoured") {
  CHECK_THROWS_AS(static_cast<void>(make_backend({.threads = -1})), InputError);
  CHECK_THROWS_AS(static_cast<void>(make_backend({.threads = 1 << 20})), InputError);
  CHECK_THROWS_AS(static_cast<void>(make_backend({.memory_limit = 0})), InputError);

  const Backend backend = make_backend({.threads = 5, .memory_limit = 1 << 20});
  CHECK(backend.queue->hardware() == "5 threads");
  CHECK(backend.queue->location() == "cpu");
  CHECK(backend.queue->target().memory_bytes == 1 << 20);
  CHECK_THROWS_AS(static_cast<void>(backend.pool->allocate(2 << 20)), OutOfMemory);
}

TEST_CASE("cpu: large blocks are aligned, copied and compared") {
  const Backend backend = threaded_backend();
  auto from = whole_numbers<double>(600'001, 1);
  const Index bytes = ref(from).bytes();
  const Buffer to = backend.pool->allocate(bytes);
  CHECK(reinterpret_cast<std::uintptr_t>(to.data()) % 256 == 0);
  backend.queue->upload(to.data(), from.data(), bytes);
  CHECK(std::equal(from.begin(), from.end(), to.data<double>()));
  CHECK(backend.queue->equal(to.data(), from.data(), bytes));
  from.back() += 1;
  CHECK_FALSE(backend.queue->equal(to.data(), from.data(), bytes));
  CHECK(backend.queue->equal(nullptr, nullptr, 0));
}

TEST_CASE("cpu: a team runs each task once, and passes on what one throws") {
  const Team team(3);
  std::vector<std::atomic<int>> runs(1000);
  team.run(std::ssize(runs), 1 << 20, [&](Index task, int) { ++runs[task]; });
  CHECK(std::count(runs.begin(), runs.end(), 1) == std::ssize(runs));

  const auto fail = [](Index task, int) {
    if (task == 7) throw InputError("seven");
  };
  CHECK_THROWS_AS(team.run(10, 1 << 20, fail), InputError);
}

TEST_CASE("cpu: chunks cover the rows, and share out heavy rows that lie together") {
  const Backend backend = threaded_backend();
  Rows rows = random_rows(400, 1000, 500, 500, 1);
  rows.resize(20'000, {0});
  const PatternPtr pattern = make_pattern(backend, rows, 1000);
  const AnyCsr csr = any_csr(*pattern);
  const RowChunks chunks(csr);
  Index covered = 0;
  for (Index k = 0; k < chunks.count(); ++k) {
    CHECK(chunks[k].begin == covered);
    covered = chunks[k].end;
    CHECK(csr.offsets[covered] - csr.offsets[chunks[k].begin] < csr.entries / 10);
  }
  CHECK(covered == csr.rows);
}

}  // namespace lazysparse::detail::cpu::test
