#include "runtime/loading/presence/presence.hpp"

#include <atomic>

#include "runtime/loading/addresses.hpp"
#include "runtime/loading/loaded_library.hpp"

#ifdef LAZYSPARSE_WITH_SUITESPARSE
#include <SuiteSparse_config.h>
#endif

namespace lazysparse::detail {
namespace {

std::atomic<bool> suitesparse_is_loaded = false;

bool find_suitesparse() {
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
  if (suitesparse_is_loaded) return true;
  static std::atomic<bool> is_ruled_out = is_switched_off("suitesparse");
  // A lack of room may pass, so it is not remembered.
  if (is_ruled_out || !has_addresses_for_blas()) return false;
  static const bool found = find_suitesparse();
  if (!found) is_ruled_out = true;
  return found;
}

void note_suitesparse_loaded() { suitesparse_is_loaded = true; }

bool expects_cudss() { return !cudss_threading_layer().empty(); }

const std::string& cudss_threading_layer() {
  // Never destroyed, since a static context may still be at work during the exit.
  static const auto* const file = new std::string(find_threading_layer());
  return *file;
}

}  // namespace lazysparse::detail
