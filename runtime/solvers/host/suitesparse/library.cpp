#include "runtime/solvers/host/suitesparse/library.hpp"

#ifdef LAZYSPARSE_WITH_SUITESPARSE

#include <SuiteSparseQR_definitions.h>
#include <fmt/format.h>
#include <omp.h>
#include <umfpack.h>

#include <algorithm>
#include <condition_variable>
#include <lazysparse/errors.hpp>
#include <mutex>
#include <set>
#include <vector>

#include "runtime/backend/fork.hpp"
#include "runtime/loading/addresses.hpp"
#include "runtime/loading/presence/presence.hpp"

namespace lazysparse::detail::solvers::host {
namespace {

/// OpenBLAS maps a caller's buffer in its first call, and keeps it. Left until then, the factors
/// may have taken the addresses. These wide integers suit a BLAS of either width.
void map_blas_buffers(const LoadedLibrary& cholmod, std::vector<double>& terms) {
  using Count = std::int64_t;
  auto* const add =
      cholmod.optional_symbol<void(Count*, double*, double*, Count*, double*, Count*)>("daxpy_");
  auto* const factor =
      cholmod.optional_symbol<void(const char*, Count*, double*, Count*, Count*, std::size_t)>(
          "dpotrf_");
  if (add == nullptr || factor == nullptr) return;
  // A long sum waits for its threads. One that started later would take the caller's buffer.
  Count length = std::ssize(terms) / 2;
  Count one = 1;
  Count status = 0;
  double entry = 1;
  const int active_levels = omp_get_max_active_levels();
  if (has_lost_threads()) omp_set_max_active_levels(0);
  add(&length, &entry, terms.data(), &one, terms.data() + length, &one);
  omp_set_max_active_levels(active_levels);
  factor("L", &one, &entry, &one, &status, 1);
}

/// The major version in a file's name vouches for the layout of the structs in its header.
const SuiteSparse* load_suitesparse() {
  const auto open = [](std::string_view part, int version) {
    return LoadedLibrary::open(fmt::format("lib{}.so.{}", part, version),
                               LAZYSPARSE_SUITESPARSE_LIBRARY_DIR);
  };
  // Made first, so that no refusal comes between the start of OpenBLAS's threads and their buffers.
  std::vector<double> terms(std::size_t{1} << 17);
  const auto cholmod = open("cholmod", CHOLMOD_MAIN_VERSION);
  if (!cholmod) return nullptr;
  map_blas_buffers(*cholmod, terms);
  const auto umfpack = open("umfpack", UMFPACK_MAIN_VERSION);
  const auto spqr = open("spqr", SPQR_MAIN_VERSION);
  if (!umfpack || !spqr) return nullptr;
  // Never destroyed, since a static context may still hold factors during the exit.
  const auto* const loaded = new SuiteSparse{*cholmod, *umfpack, *spqr};
  note_suitesparse_loaded();
  return loaded;
}

const SuiteSparse* loaded_suitesparse() {
  if (!expects_suitesparse()) return nullptr;
  static const SuiteSparse* const loaded = load_suitesparse();
  return loaded;
}

struct OpenBlas {
  /// Null if the BLAS is another.
  static OpenBlas* find() {
    static OpenBlas* const blas = new OpenBlas;
    return blas->get_threads != nullptr && blas->set_threads != nullptr ? blas : nullptr;
  }
  void apply_limits() const {
    set_threads(limits.empty() ? own_threads : std::min(own_threads, *limits.begin()));
  }
  [[nodiscard]] bool uses_openmp() const { return threading == nullptr || threading() == 2; }

  const LoadedLibrary& library = suitesparse().cholmod;
  int (*get_threads)() = library.optional_symbol<int()>("openblas_get_num_threads");
  void (*set_threads)(int) = library.optional_symbol<void(int)>("openblas_set_num_threads");
  int (*threading)() = library.optional_symbol<int()>("openblas_get_parallel");
  std::mutex mutex;
  std::condition_variable caller_left;
  std::multiset<int> limits;
  int own_threads = 1;
};

}  // namespace

bool has_suitesparse() { return loaded_suitesparse() != nullptr; }

const SuiteSparse& suitesparse() { return *loaded_suitesparse(); }

CholmodCommon::CholmodCommon() {
  LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_start)(&common_);
  common_.print = 0;
  common_.useGPU = 0;
}

CholmodCommon::~CholmodCommon() { LAZYSPARSE_SUITESPARSE(cholmod, cholmod_l_finish)(&common_); }

void CholmodCommon::check(const char* call) const {
  if (common_.status >= CHOLMOD_OK) return;
  throw_suitesparse_failure(
      call, common_.status,
      common_.status == CHOLMOD_OUT_OF_MEMORY || common_.status == CHOLMOD_TOO_LARGE);
}

void throw_suitesparse_failure(const char* call, int status, bool out_of_memory) {
  if (out_of_memory) {
    throw OutOfMemory(fmt::format(
        "Out of memory on the host: {} cannot allocate. Choose an iterative method.", call));
  }
  throw DeviceError(fmt::format(
      "{} failed with status {}. LAZYSPARSE_WITHOUT=suitesparse does without that library.", call,
      status));
}

BlasThreads::BlasThreads(int most)
    : most_(most > 1 && !has_address_limit() && !has_lost_threads() ? most : 1),
      active_levels_(omp_get_max_active_levels()) {
  if (has_lost_threads()) omp_set_max_active_levels(0);
  OpenBlas* const blas = OpenBlas::find();
  if (blas == nullptr) return;
  std::unique_lock lock(blas->mutex);
  blas->caller_left.wait(lock, [&] { return blas->limits.empty() || has_addresses_for_blas(); });
  if (blas->limits.empty()) blas->own_threads = blas->get_threads();
  blas->limits.insert(most_);
  blas->apply_limits();
  // CHOLMOD's own loops ask OpenMP for four threads, which would only fight those of the BLAS.
  if (!blas->uses_openmp()) omp_set_max_active_levels(0);
}

BlasThreads::~BlasThreads() {
  omp_set_max_active_levels(active_levels_);
  OpenBlas* const blas = OpenBlas::find();
  if (blas == nullptr) return;
  const std::scoped_lock lock(blas->mutex);
  blas->limits.erase(blas->limits.find(most_));
  blas->apply_limits();
  blas->caller_left.notify_all();
}

}  // namespace lazysparse::detail::solvers::host

#else

bool lazysparse::detail::solvers::host::has_suitesparse() { return false; }

#endif
