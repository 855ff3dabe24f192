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
  constexpr rlim_t buffer_and_stack = rlim_t{144} << 20;
  constexpr rlim_t code_and_caller = rlim_t{256} << 20;
  return address_limit() >=
         mapped_bytes() + code_and_caller + buffer_and_stack * std::thread::hardware_concurrency();
}

}  // namespace lazysparse::detail
