// The addresses that `ulimit -v` and `ulimit -d` leave to the process.
#pragma once

namespace lazysparse::detail {

[[nodiscard]] bool has_address_limit();

/// OpenBLAS maps 128 MB for each of its threads and callers, and retries for ever if it cannot. The
/// answer changes as the process grows. Under a limit, it is false where the room cannot be read.
[[nodiscard]] bool has_addresses_for_blas();

}  // namespace lazysparse::detail
