// A library of the CUDA Toolkit, loaded at first use so that a program also starts without it.
#pragma once

#include <initializer_list>
#include <string>

namespace lazysparse::detail::cuda {

/// It stays loaded until the process ends, so its symbols outlive this object.
class SharedLibrary {
 public:
  /// Looks where the loader does, then in the toolkit of the build. `companions` are libraries that
  /// it opens by name while it runs, as NVRTC does its builtins. Throws DeviceError.
  explicit SharedLibrary(std::string soname, std::initializer_list<std::string> companions = {});

  /// Throws DeviceError if it is missing.
  template <class Signature>
  [[nodiscard]] Signature* symbol(const char* name) const {
    return reinterpret_cast<Signature*>(address_of(name));
  }

 private:
  [[nodiscard]] void* address_of(const char* name) const;

  std::string soname_;
  void* handle_;
};

}  // namespace lazysparse::detail::cuda

/// A function of `library`, with the type that the vendor's header declares for it.
#define LAZYSPARSE_SYMBOL(library, function) (library).symbol<decltype(function)>(#function)
