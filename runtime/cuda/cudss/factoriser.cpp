#include "runtime/cuda/cudss/factoriser.hpp"

#include "runtime/cuda/cudss/session.hpp"
#include "runtime/cuda/factors/sessions.hpp"

namespace lazysparse::detail::cuda {

#ifdef LAZYSPARSE_WITH_CUDSS

namespace {

struct CudssAnalysis final : AnalysisWith<CudssSession> {
  Elimination kind = Elimination::lu;
  std::shared_ptr<CudssOrder> order = std::make_shared<CudssOrder>();
};

class CudssFactoriser final : public SparseFactoriser {
 public:
  explicit CudssFactoriser(const Libraries& libraries)
      : gpu_(libraries.gpu), pool_(libraries.pool) {}

  [[nodiscard]] bool is_cudss() const override { return true; }

  std::shared_ptr<const SparseAnalysis> analyse(SparseRef matrix, Elimination kind) override {
    auto analysis = std::make_shared<CudssAnalysis>();
    auto session = std::make_unique<CudssSession>(gpu_, pool_, matrix, kind, analysis->order);
    analysis->kind = kind;
    analysis->entries = as_double(session->factor_entries());
    analysis->factor_bytes = as_double(session->peak_bytes());
    analysis->spare->put(std::move(session));
    return analysis;
  }

  // A session that throws is not returned, since it may be unfit for further use.
  std::shared_ptr<const SparseFactors> factor(const SparseAnalysis& analysis, SparseRef matrix,
                                              double least_pivot) override {
    const auto& analysed = static_cast<const CudssAnalysis&>(analysis);
    std::unique_ptr<CudssSession> session = analysed.spare->take();
    if (!session) {
      session = std::make_unique<CudssSession>(gpu_, pool_, matrix, analysed.kind, analysed.order);
    }
    const bool failed = !session->factor(matrix, least_pivot);
    auto factors = std::make_shared<FactorsWith<CudssSession>>(std::move(session), analysed);
    factors->failed = failed;
    return factors;
  }

  void solve(ArrayRef x, const SparseFactors& factors, ArrayRef b, std::int64_t columns) override {
    static_cast<const FactorsWith<CudssSession>&>(factors).session->solve(x, b, columns);
  }

 private:
  std::shared_ptr<Gpu> gpu_;
  std::shared_ptr<Pool> pool_;
};

}  // namespace

std::unique_ptr<SparseFactoriser> make_cudss_factoriser(const Libraries& libraries) {
  // The deterministic mode of cuDSS 0.7 never returns from some matrices that are not definite.
  if (libraries.gpu->target().deterministic) return nullptr;
  return has_cudss() ? std::make_unique<CudssFactoriser>(libraries) : nullptr;
}

#else

std::unique_ptr<SparseFactoriser> make_cudss_factoriser(const Libraries& /*libraries*/) {
  return nullptr;
}

#endif

}  // namespace lazysparse::detail::cuda
