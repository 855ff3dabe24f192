#include "runtime/loading/presence/presence.hpp"

#include <sys/resource.h>

#include <thread>

#include "runtime/loading/loaded_library.hpp"

#ifdef LAZYSPARSE_WITH_SUITESPARSE
#include <SuiteSparse_config.h>
#endif

namespace lazysparse::detail {
namespace {

/// OpenBLAS maps 128 MB for each thread, and retries for ever if `ulimit -v` forbids that.
bool has_addresses_for_blas() {
  constexpr rlim_t buffer_bytes = rlim_t{128} << 20;
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) != 0 ||
         limit.rlim_cur / buffer_bytes >= 8 + rlim_t{2} * std::thread::hardware_concurrency();
}

bool find_suitesparse() {
  if (is_switched_off("suitesparse") || !has_addresses_for_blas()) return false;
#ifdef LAZYSPARSE_WITH_SUITESPARSE
  return LoadedLibrary::open("libsuitesparseconfig.so." + std::to_string(SUITESPARSE_MAIN_VERSION),
                             LAZYSPARSE_SUITESPARSE_LIBRARY_DIR)
      .has_value();
#else
  return false;
#endif
}

std::string find_threading_layer() {
  if (is_switched_off("cudss")) return {};
#ifdef LAZYSPARSE_WITH_CUDSS
  for (const std::string folder : {"", LAZYSPARSE_CUDSS_LIBRARY_DIR "/"}) {
    std::string file = folder + "libcudss_mtlayer_gomp.so.0";
    if (LoadedLibrary::open(file, {})) return file;
  }
#endif
  return {};
}

}  // namespace

bool expects_suitesparse() {
  static const bool found = find_suitesparse();
  return found;
}

bool expects_cudss() { return !cudss_threading_layer().empty(); }

const std::string& cudss_threading_layer() {
  // Never destroyed, since a static context may still be at work during the exit.
  static const auto* const file = new std::string(find_threading_layer());
  return *file;
}

}  // namespace lazysparse::detail
