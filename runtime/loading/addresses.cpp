#include "runtime/loading/addresses.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <optional>
#include <thread>

namespace lazysparse::detail {
namespace {

rlim_t limit_on(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

struct MappedBytes {
  rlim_t all = 0;
  /// Those that are private and writable.
  rlim_t data = 0;
};

std::optional<MappedBytes> mapped_bytes() {
  rlim_t all = 0;
  rlim_t data = 0;
  rlim_t other = 0;
  if (!(std::ifstream("/proc/self/statm") >> all >> other >> other >> other >> other >> data)) {
    return std::nullopt;
  }
  const auto page = static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
  return MappedBytes{all * page, data * page};
}

/// It follows `ulimit -s`.
std::optional<rlim_t> new_stack_bytes() {
  pthread_attr_t defaults;
  if (pthread_attr_init(&defaults) != 0) return std::nullopt;
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

}  // namespace

bool has_address_limit() {
  return limit_on(RLIMIT_AS) != RLIM_INFINITY || limit_on(RLIMIT_DATA) != RLIM_INFINITY;
}

bool has_addresses_for_blas() {
  if (!has_address_limit()) return true;
  constexpr rlim_t buffer = rlim_t{136} << 20;
  constexpr rlim_t code_and_caller = rlim_t{256} << 20;
  const auto mapped = mapped_bytes();
  const auto stack = new_stack_bytes();
  if (!mapped || !stack) return false;
  static const rlim_t cores = std::thread::hardware_concurrency();
  const rlim_t needed = code_and_caller + (buffer + *stack) * cores;
  return limit_on(RLIMIT_AS) >= mapped->all + needed &&
         limit_on(RLIMIT_DATA) >= mapped->data + needed;
}

}  // namespace lazysparse::detail
