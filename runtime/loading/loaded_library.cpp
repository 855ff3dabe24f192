#include "runtime/loading/loaded_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <lazysparse/errors.hpp>
#include <sstream>

namespace lazysparse::detail {

// What a library is linked to, such as nvJitLink or cuBLASLt, it finds in its own folder.
std::optional<LoadedLibrary> LoadedLibrary::open(const std::string& soname,
                                                 const std::string& folder) {
  constexpr int flags = RTLD_LAZY | RTLD_LOCAL;
  void* handle = dlopen(soname.c_str(), flags);
  if (handle == nullptr && !folder.empty()) handle = dlopen((folder + "/" + soname).c_str(), flags);
  if (handle == nullptr) return std::nullopt;
  return LoadedLibrary(soname, handle);
}

void* LoadedLibrary::address_of(const char* name, bool required) const {
  void* const address = dlsym(handle_, name);
  if (address != nullptr || !required) return address;
  throw DeviceError(fmt::format(
      "{} has no function {}. It is probably older than the one that this build was made with.",
      soname_, name));
}

bool is_switched_off(std::string_view name) {
  const char* const list = std::getenv("LAZYSPARSE_WITHOUT");
  std::istringstream items(list == nullptr ? "" : list);
  bool found = false;
  for (std::string item; std::getline(items, item, ',');) {
    if (item != "suitesparse" && item != "cudss" && item != "nvrtc") {
      throw InputError(
          fmt::format("LAZYSPARSE_WITHOUT names '{}'. It takes any of suitesparse, cudss and "
                      "nvrtc, with commas between.",
                      item));
    }
    found = found || item == name;
  }
  return found;
}

}  // namespace lazysparse::detail
