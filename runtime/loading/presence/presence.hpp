// Whether an optional library will load, as far as one of its small companions tells. A cost model
// asks this, so that a solve that only iterates never pays for loading the library itself.
#pragma once

#include <string>

namespace lazysparse::detail {

[[nodiscard]] bool expects_suitesparse();
/// From then on it needs no more room under a `ulimit` to be expected.
void note_suitesparse_loaded();

[[nodiscard]] bool expects_cudss();

/// The file that lets cuDSS order on several threads. Empty if there is none.
[[nodiscard]] const std::string& cudss_threading_layer();

}  // namespace lazysparse::detail
