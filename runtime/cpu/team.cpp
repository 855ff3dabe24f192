#include "runtime/cpu/team.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <atomic>
#include <exception>
#include <lazysparse/errors.hpp>

#include "runtime/backend/fork.hpp"
#include "runtime/backend/quiet_arithmetic.hpp"

namespace lazysparse::detail::cpu {
namespace {

/// OpenMP ends the process if it cannot start a thread.
constexpr int most_threads = 4096;
constexpr int most_shares = 64;

/// Neighbouring tasks, on a cache line of their own.
struct alignas(64) Share {
  std::atomic<std::int64_t> next;
  std::int64_t end;
};

}  // namespace

Team::Team(int threads) : size_(threads == 0 ? omp_get_max_threads() : threads) {
  if (threads < 0 || threads > most_threads) {
    throw InputError(fmt::format(
        "Context::cpu: threads is {}. Give a count from 1 to {}, or 0 to leave it to OpenMP.",
        threads, most_threads));
  }
}

void Team::run_erased(std::int64_t tasks, std::int64_t work, Call call, const void* task) const {
  if (tasks <= 1 || threads_for(work) == 1 || has_lost_threads()) {
    for (std::int64_t index = 0; index < tasks; ++index) call(task, index, 0);
    return;
  }

  // A thread starts on the same share in every run, so that it finds the data in its own cache.
  // Then it helps the others, which evens out both uneven tasks and busy cores.
  const int share_count = std::min(size_, most_shares);
  std::array<Share, most_shares> shares;
  for (int k = 0; k < share_count; ++k) {
    const Range range = even_part(tasks, share_count, k);
    shares[k].next.store(range.begin, std::memory_order_relaxed);
    shares[k].end = range.end;
  }

  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel num_threads(size_)
  {
    const QuietArithmetic quiet;
    const int thread = omp_get_thread_num();
    try {
      for (int k = 0; k < share_count; ++k) {
        Share& share = shares[(thread + k) % share_count];
        while (share.next.load(std::memory_order_relaxed) < share.end) {
          const std::int64_t index = share.next.fetch_add(1, std::memory_order_relaxed);
          if (index < share.end) call(task, index, thread);
        }
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace lazysparse::detail::cpu
