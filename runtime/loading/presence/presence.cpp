#include "runtime/loading/presence/presence.hpp"

#include "runtime/loading/loaded_library.hpp"

#ifdef LAZYSPARSE_WITH_SUITESPARSE
#include <SuiteSparse_config.h>
#endif

namespace lazysparse::detail {
namespace {

bool find_suitesparse() {
  if (is_switched_off("suitesparse")) return false;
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
