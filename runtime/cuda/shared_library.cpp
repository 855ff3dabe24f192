#include "runtime/cuda/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <lazysparse/errors.hpp>
#include <utility>

namespace lazysparse::detail::cuda {
namespace {

/// What a library is linked to, such as nvJitLink or cuBLASLt, it finds in its own folder.
void* open_library(const std::string& soname) {
  constexpr int flags = RTLD_LAZY | RTLD_LOCAL;
  if (void* handle = dlopen(soname.c_str(), flags)) return handle;
  return dlopen((LAZYSPARSE_CUDA_LIBRARY_DIR "/" + soname).c_str(), flags);
}

}  // namespace

SharedLibrary::SharedLibrary(std::string soname, std::initializer_list<std::string> companions)
    : soname_(std::move(soname)), handle_(open_library(soname_)) {
  if (handle_ == nullptr) {
    throw DeviceError(fmt::format(
        "{} cannot be loaded ({}). Install the CUDA Toolkit's libraries, add their folder to "
        "LD_LIBRARY_PATH, or use the CPU with LAZYSPARSE_DEVICE=cpu.",
        soname_, dlerror()));
  }
  // A missing companion is for the library to report, which may know of other places.
  for (const std::string& companion : companions) open_library(companion);
}

void* SharedLibrary::address_of(const char* name) const {
  if (void* address = dlsym(handle_, name)) return address;
  throw DeviceError(fmt::format(
      "{} has no function {}. It is probably older than the CUDA Toolkit of this build.", soname_,
      name));
}

}  // namespace lazysparse::detail::cuda
