// Preloaded under racecheck, which idles in sem_timedwait for 5 ms after each launch that uses
// shared memory. Waits that short end after 0.1 ms instead, and the tool polls again.
#include <semaphore.h>

#include <chrono>
#include <ctime>
#include <utility>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int sem_timedwait(sem_t* semaphore,
                                                            const timespec* deadline) {
  using std::chrono::microseconds;
  using std::chrono::nanoseconds;
  using std::chrono::seconds;
  const nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  const auto as_pair = [](const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); };
  const auto after = [now](microseconds wait) {
    return timespec{(now + wait) / seconds(1), ((now + wait) % seconds(1)).count()};
  };
  const timespec soon = after(microseconds(100));
  const bool is_idling = as_pair(soon) < as_pair(*deadline) &&
                         as_pair(*deadline) <= as_pair(after(microseconds(5000)));
  return sem_clockwait(semaphore, CLOCK_REALTIME, is_idling ? &soon : deadline);
}
