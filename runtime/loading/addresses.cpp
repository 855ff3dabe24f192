#include "runtime/loading/addresses.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <thread>

namespace lazysparse::detail {
namespace {

rlim_t address_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

/// Zero where /proc is missing.
rlim_t mapped_bytes() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace

bool has_address_limit() { return address_limit() != RLIM_INFINITY; }

bool has_addresses_for_blas() {
  if (!has_address_limit()) return true;
  constexpr rlim_t buffer_bytes = rlim_t{128} << 20;
  const rlim_t buffers = 8 + rlim_t{2} * std::thread::hardware_concurrency();
  return address_limit() >= mapped_bytes() + buffers * buffer_bytes;
}

}  // namespace lazysparse::detail
