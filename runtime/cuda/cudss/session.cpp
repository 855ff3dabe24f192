#include "runtime/cuda/cudss/session.hpp"

#ifdef LAZYSPARSE_WITH_CUDSS

#include <algorithm>
#include <array>
#include <lazysparse/errors.hpp>

#include "runtime/backend/fork.hpp"
#include "runtime/cuda/factors/sessions.hpp"
#include "runtime/cuda/vendor/gemm.hpp"
#include "runtime/loading/presence/presence.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// Below this, starting threads takes longer than the ordering.
constexpr std::int64_t fewest_rows_for_threads = 1000;

const LoadedLibrary* load_cudss() {
  if (is_switched_off("cudss")) return nullptr;
  // It links cuBLAS, which may be in a folder of its own.
  if (!LoadedLibrary::open(CublasApi::file + std::to_string(CublasApi::version),
                           LAZYSPARSE_CUDA_LIBRARY_DIR)) {
    return nullptr;
  }
  const auto library = LoadedLibrary::open("libcudss.so.0", LAZYSPARSE_CUDSS_LIBRARY_DIR);
  if (!library) return nullptr;
  // Minor versions share the file's name, but not the interface. 0.7.0 takes no elimination tree.
  int minor = 0;
  int patch = 0;
  LAZYSPARSE_SYMBOL(*library, cudssGetProperty)(PATCH_LEVEL, &patch);
  LAZYSPARSE_SYMBOL(*library, cudssGetProperty)(MINOR_VERSION, &minor);
  return minor == CUDSS_VERSION_MINOR && patch >= 1 ? new LoadedLibrary(*library) : nullptr;
}

const LoadedLibrary* loaded_cudss() {
  static const LoadedLibrary* const loaded = load_cudss();
  return loaded;
}

cudssMatrixType_t matrix_type(Elimination kind, Element element) {
  const bool complex = is_complex_element(element);
  if (kind == Elimination::cholesky) return complex ? CUDSS_MTYPE_HPD : CUDSS_MTYPE_SPD;
  if (kind == Elimination::ldl) return complex ? CUDSS_MTYPE_HERMITIAN : CUDSS_MTYPE_SYMMETRIC;
  return CUDSS_MTYPE_GENERAL;
}

}  // namespace

bool has_cudss() { return loaded_cudss() != nullptr; }

const LoadedLibrary& CudssSession::library() { return *loaded_cudss(); }

void CudssSession::check(cudssStatus_t status, std::string_view call) {
  if (status != CUDSS_STATUS_SUCCESS || shortage_) is_spoilt_ = true;
  if (shortage_) std::rethrow_exception(std::exchange(shortage_, nullptr));
  if (status == CUDSS_STATUS_SUCCESS) return;
  fail_call(*gpu_, call, status, status == CUDSS_STATUS_ALLOC_FAILED);
}

int CudssSession::allocate(void* session, void** block, std::size_t bytes, cudaStream_t) noexcept {
  auto& self = *static_cast<CudssSession*>(session);
  *block = nullptr;
  if (bytes == 0) return cudaSuccess;  // cuDSS fails to free any other address for an empty block
  try {
    Buffer buffer = self.pool_->allocate(static_cast<std::int64_t>(bytes));
    void* const address = buffer.data();
    self.blocks_.emplace(address, std::move(buffer));
    *block = address;
    return cudaSuccess;
  } catch (...) {
    self.shortage_ = std::current_exception();
  }
  // After a refusal cuDSS 0.7 launches kernels on the null block, which ends the process's use of
  // the GPU. So the call gets memory of the host to finish with, and fails afterwards.
  if (cudaMallocHost(block, bytes) != cudaSuccess) return cudaGetLastError();
  try {
    self.stopgaps_.emplace_back(*block, cudaFreeHost);
  } catch (const std::bad_alloc&) {
    return cudaErrorMemoryAllocation;
  }
  return cudaSuccess;
}

int CudssSession::release(void* session, void* block, std::size_t, cudaStream_t) noexcept {
  static_cast<CudssSession*>(session)->blocks_.erase(block);
  return cudaSuccess;
}

template <class T>
void CudssSession::configure(cudssConfigParam_t parameter, T value) {
  LAZYSPARSE_CALL(*this, cudssConfigSet, config_.get(), parameter, &value, sizeof(value));
}

template <class T>
T CudssSession::ask(cudssDataParam_t parameter) {
  T value{};
  std::size_t written = 0;
  LAZYSPARSE_CALL(*this, cudssDataGet, handle_.get(), data_.get(), parameter, &value, sizeof(value),
                  &written);
  return value;
}

CudssSession::CudssSession(std::shared_ptr<Gpu> gpu, std::shared_ptr<Pool> pool, SparseRef matrix,
                           Elimination kind, std::shared_ptr<CudssOrder> order)
    : gpu_(std::move(gpu)),
      pool_(std::move(pool)),
      order_(std::move(order)),
      placeholder_(*pool_, matrix.values.element, matrix.pattern.rows) {
  const Pattern& pattern = matrix.pattern;
  const Element element = matrix.values.element;
  require_indexable("cuDSS", std::max(pattern.rows, pattern.entries), narrow_index_limit);
  create_objects(pattern.rows);
  cudssMatrix_t made = nullptr;
  LAZYSPARSE_CALL(*this, cudssMatrixCreateCsr, &made, pattern.rows, pattern.cols, pattern.entries,
                  pattern.offsets.data(), nullptr, pattern.columns.data(), matrix.values.data,
                  CUDA_R_32I, data_type(element), matrix_type(kind, element),
                  kind == Elimination::lu ? CUDSS_MVIEW_FULL : CUDSS_MVIEW_LOWER, CUDSS_BASE_ZERO);
  matrix_ = own(made, LAZYSPARSE_FIND(*this, cudssMatrixDestroy));
  analyse();
}

void CudssSession::create_objects(std::int64_t rows) {
  cudssHandle_t handle = nullptr;
  LAZYSPARSE_CALL(*this, cudssCreate, &handle);
  handle_ = own(handle, LAZYSPARSE_FIND(*this, cudssDestroy));
  [[maybe_unused]] static const bool watching = (watch_for_exit(), true);
  LAZYSPARSE_CALL(*this, cudssSetStream, handle, gpu_->stream());
  const cudssDeviceMemHandler_t handler{this, allocate, release, "lazysparse"};
  LAZYSPARSE_CALL(*this, cudssSetDeviceMemHandler, handle, &handler);
  if (rows >= fewest_rows_for_threads && !cudss_threading_layer().empty() && !has_lost_threads()) {
    LAZYSPARSE_CALL(*this, cudssSetThreadingLayer, handle, cudss_threading_layer().c_str());
  }

  cudssConfig_t config = nullptr;
  LAZYSPARSE_CALL(*this, cudssConfigCreate, &config);
  config_ = own(config, LAZYSPARSE_FIND(*this, cudssConfigDestroy));
}

void CudssSession::create_data() {
  data_.reset();
  stopgaps_.clear();
  cudssHandle_t handle = handle_.get();
  cudssData_t data = nullptr;
  LAZYSPARSE_CALL(*this, cudssDataCreate, handle, &data);
  data_ = own(data, [this, handle, set_stream = LAZYSPARSE_FIND(*this, cudssSetStream),
                     destroy = LAZYSPARSE_FIND(*this, cudssDataDestroy)](cudssData_t dying) {
    if (gpu_->may_have_lost_stream()) set_stream(handle, nullptr);
    destroy(handle, dying);
  });
}

void CudssSession::analyse() {
  create_data();
  point_at(placeholder_.items, placeholder_.items, 1);
  CudssOrder& order = *order_;
  const auto parts = {std::pair(&order.permutation, CUDSS_DATA_USER_PERM),
                      std::pair(&order.tree, CUDSS_DATA_USER_ELIMINATION_TREE)};
  const bool is_known = !order.permutation.empty();
  for (const auto& [part, parameter] : parts) {
    if (!is_known) break;
    LAZYSPARSE_CALL(*this, cudssDataSet, handle_.get(), data_.get(), parameter, part->data(),
                    part->size() * sizeof(int));
  }
  execute(CUDSS_PHASE_REORDERING);
  if (!is_known) {
    const auto read = [&](cudssDataParam_t parameter) {
      std::size_t bytes = 0;
      LAZYSPARSE_CALL(*this, cudssDataGet, handle_.get(), data_.get(), parameter, nullptr, 0,
                      &bytes);
      std::vector<int> items(bytes / sizeof(int));
      LAZYSPARSE_CALL(*this, cudssDataGet, handle_.get(), data_.get(), parameter, items.data(),
                      bytes, &bytes);
      return items;
    };
    order = {read(CUDSS_DATA_PERM_REORDER_ROW), read(CUDSS_DATA_ELIMINATION_TREE)};
  }
  execute(CUDSS_PHASE_SYMBOLIC_FACTORIZATION);
  constexpr std::size_t device_peak = 1;
  peak_bytes_ = ask<std::array<std::int64_t, 16>>(CUDSS_DATA_MEMORY_ESTIMATES)[device_peak];
}

void CudssSession::point_at(ArrayRef x, ArrayRef b, std::int64_t columns) {
  const auto describe_columns = [&](ArrayRef items) {
    const std::int64_t rows = placeholder_.items.size;
    cudssMatrix_t made = nullptr;
    LAZYSPARSE_CALL(*this, cudssMatrixCreateDn, &made, rows, columns, rows, items.data,
                    data_type(items.element), CUDSS_LAYOUT_COL_MAJOR);
    return own(made, LAZYSPARSE_FIND(*this, cudssMatrixDestroy));
  };
  x_ = describe_columns(x);
  b_ = describe_columns(b);
}

void CudssSession::execute(int phase) {
  LAZYSPARSE_CALL(*this, cudssExecute, handle_.get(), phase, config_.get(), data_.get(),
                  matrix_.get(), x_.get(), b_.get());
}

bool CudssSession::factor(SparseRef matrix, double least_pivot) {
  LAZYSPARSE_CALL(*this, cudssMatrixSetValues, matrix_.get(), matrix.values.data);
  configure(CUDSS_CONFIG_PIVOT_EPSILON, least_pivot);
  eliminate();
  return !has_failed_;
}

void CudssSession::eliminate() {
  // Where the factors cannot fit, this throws before any work is done.
  if (const std::int64_t more = peak_bytes_ - bytes(); more > pool_->room())
    (void)pool_->allocate(more);
  if (has_failed_) {
    int no_failure = 0;
    LAZYSPARSE_CALL(*this, cudssDataSet, handle_.get(), data_.get(), CUDSS_DATA_INFO, &no_failure,
                    sizeof(no_failure));
  }
  point_at(placeholder_.items, placeholder_.items, 1);
  execute(CUDSS_PHASE_FACTORIZATION);
  // Pivots that were replaced need no count: the solvers probe the factors and check each residual.
  has_failed_ = ask<int>(CUDSS_DATA_INFO) != 0;
}

void CudssSession::solve(ArrayRef x, ArrayRef b, std::int64_t columns) {
  if (is_spoilt_) {
    analyse();
    eliminate();
    is_spoilt_ = false;
  }
  point_at(x, b, columns);
  execute(CUDSS_PHASE_SOLVE);
}

std::int64_t CudssSession::factor_entries() { return ask<std::int64_t>(CUDSS_DATA_LU_NNZ); }

std::int64_t CudssSession::bytes() const {
  std::int64_t total = placeholder_.bytes();
  for (const auto& [address, buffer] : blocks_) total += buffer.bytes();
  return total;
}

}  // namespace lazysparse::detail::cuda

#endif
