#include "runtime/cuda/rows/nvrtc_compiler.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <filesystem>
#include <lazysparse/errors.hpp>
#include <memory>
#include <type_traits>
#include <vector>

#include "runtime/cuda/shared_library.hpp"
#include "runtime/loading/kept_process_state.hpp"
#include "runtime/loading/loaded_library.hpp"

namespace lazysparse::detail::cuda {
namespace {

constexpr int toolkit_major = CUDART_VERSION / 1000;
constexpr int toolkit_minor = CUDART_VERSION % 1000 / 10;

const SharedLibrary& nvrtc() {
  if (is_switched_off("nvrtc")) throw DeviceError("LAZYSPARSE_WITHOUT names nvrtc.");
  static const SharedLibrary library(
      fmt::format("libnvrtc.so.{}", toolkit_major),
      {fmt::format("libnvrtc-builtins.so.{}.{}", toolkit_major, toolkit_minor)});
  return library;
}

void check(nvrtcResult result, const std::string& log = {}) {
  if (result == NVRTC_SUCCESS) return;
  throw DeviceError(fmt::format("NVRTC failed with {}.\n{}",
                                LAZYSPARSE_SYMBOL(nvrtc(), nvrtcGetErrorString)(result), log));
}

const void* any_nvrtc_function() {
  return reinterpret_cast<const void*>(LAZYSPARSE_SYMBOL(nvrtc(), nvrtcVersion));
}

/// NVRTC does not tell its patch level, so the size of its file stands for that.
std::uint64_t library_bytes() {
  Dl_info found{};
  if (dladdr(any_nvrtc_function(), &found) == 0) return 0;
  std::error_code ignored;
  return std::filesystem::file_size(found.dli_fname, ignored);
}

/// Without contraction, fusing two operations into one step does not change how they round.
std::vector<std::string> options_for(int architecture) {
  return {fmt::format("--gpu-architecture=sm_{}", architecture), "--std=c++20", "--fmad=false",
          "--minimal"};
}

template <class GetSize, class GetText>
std::string output_of(nvrtcProgram program, GetSize get_size, GetText get_text) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string text(size, '\0');
  check(get_text(program, text.data()));
  return text;
}

std::string compile(const std::string& source, int architecture) {
  const SharedLibrary& library = nvrtc();
  const auto destroy = [call = LAZYSPARSE_SYMBOL(library, nvrtcDestroyProgram)](
                           nvrtcProgram program) { call(&program); };
  nvrtcProgram program = nullptr;
  check(LAZYSPARSE_SYMBOL(library, nvrtcCreateProgram)(&program, source.c_str(), "fused_step.cu", 0,
                                                       nullptr, nullptr));
  const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, decltype(destroy)> owner(program,
                                                                                      destroy);

  const std::vector<std::string> options = options_for(architecture);
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  const nvrtcResult result = LAZYSPARSE_SYMBOL(library, nvrtcCompileProgram)(
      program, static_cast<int>(words.size()), words.data());
  check(result, output_of(program, LAZYSPARSE_SYMBOL(library, nvrtcGetProgramLogSize),
                          LAZYSPARSE_SYMBOL(library, nvrtcGetProgramLog)));
  return output_of(program, LAZYSPARSE_SYMBOL(library, nvrtcGetCUBINSize),
                   LAZYSPARSE_SYMBOL(library, nvrtcGetCUBIN));
}

/// NVRTC's first compilation in a process takes over these signals. So that one is empty, and
/// brief.
void compile_nothing_first(int architecture) {
  const KeptProcessState kept(any_nvrtc_function(), {SIGINT, SIGTERM, SIGXFSZ});
  compile("", architecture);
}

}  // namespace

std::string compile_kernel(const std::string& source, int architecture) {
  [[maybe_unused]] static const bool has_started = (compile_nothing_first(architecture), true);
  return compile(source, architecture);
}

Digest compilation_key(const std::string& source, int architecture) {
  int major = 0;
  int minor = 0;
  check(LAZYSPARSE_SYMBOL(nvrtc(), nvrtcVersion)(&major, &minor));
  Digest key;
  key.add(major);
  key.add(minor);
  key.add(library_bytes());
  for (const std::string& option : options_for(architecture)) key.add(std::string_view(option));
  key.add(std::string_view(source));
  return key;
}

}  // namespace lazysparse::detail::cuda
