#include "runtime/loading/addresses.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <optional>
#include <thread>

namespace lazysparse::detail {
namespace {

rlim_t address_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

std::optional<rlim_t> mapped_bytes() {
  rlim_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) return std::nullopt;
  return pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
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

bool has_address_limit() { return address_limit() != RLIM_INFINITY; }

bool has_addresses_for_blas() {
  if (!has_address_limit()) return true;
  constexpr rlim_t buffer = rlim_t{136} << 20;
  constexpr rlim_t code_and_caller = rlim_t{256} << 20;
  const auto mapped = mapped_bytes();
  const auto stack = new_stack_bytes();
  if (!mapped || !stack) return false;
  return address_limit() >=
         *mapped + code_and_caller + (buffer + *stack) * std::thread::hardware_concurrency();
}

}  // namespace lazysparse::detail
