// One analysis of cuDSS, with room for one set of factors.
#pragma once

#ifdef LAZYSPARSE_WITH_CUDSS

#include <cudss.h>

#include <exception>
#include <unordered_map>
#include <vector>

#include "runtime/backend/sparse_factoriser.hpp"
#include "runtime/cuda/vendor/vendor.hpp"

namespace lazysparse::detail::cuda {

[[nodiscard]] bool has_cudss();

/// The slow part of an analysis, from which another can start.
struct CudssOrder {
  std::vector<int> permutation;
  std::vector<int> tree;
};

/// Each has its own handle: cuDSS 0.7 cannot share one between element types, and an allocation in
/// one session may end another to make room.
class CudssSession {
 public:
  /// Analyses the matrix. An empty `order` is filled in.
  CudssSession(std::shared_ptr<Gpu> gpu, std::shared_ptr<Pool> pool, SparseRef matrix,
               Elimination kind, std::shared_ptr<CudssOrder> order);
  CudssSession(const CudssSession&) = delete;
  CudssSession& operator=(const CudssSession&) = delete;

  /// False if Cholesky meets a pivot that is not positive. Waits.
  [[nodiscard]] bool factor(SparseRef matrix, double least_pivot);
  /// After an error, it first makes the factors again.
  void solve(ArrayRef x, ArrayRef b, std::int64_t columns);

  /// After an error cuDSS promises nothing about its data, and a stopgap would slow it down.
  [[nodiscard]] bool is_spoilt() const { return is_spoilt_; }
  [[nodiscard]] std::int64_t factor_entries();
  /// What it will take with factors, and what it takes now.
  [[nodiscard]] std::int64_t peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::int64_t bytes() const;

  [[nodiscard]] static const LoadedLibrary& library();
  void check(cudssStatus_t status, std::string_view call);

 private:
  static int allocate(void* session, void** block, std::size_t bytes, cudaStream_t) noexcept;
  static int release(void* session, void* block, std::size_t, cudaStream_t) noexcept;

  void create_objects(std::int64_t rows);
  void create_data();
  void analyse();
  void eliminate();
  void point_at(ArrayRef x, ArrayRef b, std::int64_t columns);
  void execute(int phase);
  template <class T>
  void configure(cudssConfigParam_t parameter, T value);
  template <class T>
  [[nodiscard]] T ask(cudssDataParam_t parameter);

  std::shared_ptr<Gpu> gpu_;
  std::shared_ptr<Pool> pool_;
  std::shared_ptr<CudssOrder> order_;
  std::unordered_map<void*, Buffer> blocks_;
  /// Why an allocation failed, since that cannot be thrown through cuDSS.
  std::exception_ptr shortage_;
  std::vector<std::unique_ptr<void, cudaError_t (*)(void*)>> stopgaps_;
  std::int64_t peak_bytes_ = 0;
  /// Stands for the vectors in the phases that do not read them.
  Array placeholder_;
  bool has_failed_ = false;
  bool is_spoilt_ = false;
  Owned<cudssHandle_t> handle_;
  Owned<cudssConfig_t> config_;
  Owned<cudssMatrix_t> matrix_;
  Owned<cudssMatrix_t> x_;
  Owned<cudssMatrix_t> b_;
  Owned<cudssData_t> data_;
};

}  // namespace lazysparse::detail::cuda

#endif
