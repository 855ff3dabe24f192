// NVRTC, loaded at first use. None of this needs a GPU.
#pragma once

#include <string>

#include "compiler/digest.hpp"

namespace lazysparse::detail::cuda {

/// The cubin for an architecture such as 90. Throws DeviceError, with the compiler's log.
[[nodiscard]] std::string compile_kernel(const std::string& source, int architecture);

/// Covers all that decides what `compile_kernel` gives. Throws DeviceError if NVRTC is missing.
[[nodiscard]] Digest compilation_key(const std::string& source, int architecture);

}  // namespace lazysparse::detail::cuda
