// SuiteSparse, which is loaded at first use. Code that calls it goes inside
// #ifdef LAZYSPARSE_WITH_SUITESPARSE, which is defined for this layer if the build found its
// headers.
#pragma once

namespace lazysparse::detail::solvers::host {

/// Whether the build found it, it can be loaded, and LAZYSPARSE_WITHOUT allows that. Under
/// `ulimit -v` or `-d` the answer can turn true later.
[[nodiscard]] bool has_suitesparse();

}  // namespace lazysparse::detail::solvers::host

#ifdef LAZYSPARSE_WITH_SUITESPARSE

#include <cholmod.h>

#include "runtime/loading/loaded_library.hpp"

/// Such as LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_analyze)(matrix, common), if
/// has_suitesparse().
#define LAZYSPARSE_SUITESPARSE(part, function) LAZYSPARSE_FUNCTION(suitesparse().part, function)

namespace lazysparse::detail::solvers::host {

struct SuiteSparse {
  LoadedLibrary cholmod;
  LoadedLibrary umfpack;
  LoadedLibrary spqr;
};

[[nodiscard]] const SuiteSparse& suitesparse();

[[noreturn]] void throw_suitesparse_failure(const char* call, int status, bool out_of_memory);

/// The settings and workspace of CHOLMOD and SPQR, for 64-bit indices. They print nothing.
class CholmodCommon {
 public:
  CholmodCommon();
  CholmodCommon(const CholmodCommon&) = delete;
  CholmodCommon& operator=(const CholmodCommon&) = delete;
  ~CholmodCommon();

  [[nodiscard]] cholmod_common* get() { return &common_; }
  cholmod_common* operator->() { return &common_; }

  /// Throws OutOfMemory or DeviceError if the latest call failed. Warnings pass.
  void check(const char* call) const;

 private:
  cholmod_common common_{};
};

/// While it lives, OpenBLAS uses at most so many threads; any other BLAS keeps its own setting. The
/// count is one for the whole process, so of several limits the lowest holds.
///
/// Under `ulimit -v` or `-d` it is one, since a threaded product ends the process if its malloc
/// fails. While addresses are short, callers also take turns, and so share the buffer that is
/// already mapped. In a child of fork it is one too, and OpenMP is off.
class BlasThreads {
 public:
  explicit BlasThreads(int most);
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;
  ~BlasThreads();

 private:
  int most_;
  int active_levels_;
};

}  // namespace lazysparse::detail::solvers::host

#endif
