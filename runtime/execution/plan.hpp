// A program with what its runs share.
#pragma once

#include <memory>
#include <vector>

#include "compiler/program.hpp"
#include "runtime/backend/row_kernels.hpp"

namespace lazysparse::detail {

struct Plan {
  Plan(Program planned, RowKernels& rows) : program(std::move(planned)) {
    for (const Region& region : program.regions) {
      auto& prepared = kernels.emplace_back();
      for (const Step& step : region.steps) {
        const auto* fused = std::get_if<Fused>(&step.action);
        prepared.push_back(fused != nullptr ? rows.prepare(fused->instructions, fused->generated)
                                            : nullptr);
      }
    }
  }

  Program program;
  /// By region and step; null unless the step is fused.
  std::vector<std::vector<std::shared_ptr<RowKernel>>> kernels;
  /// Different for each plan of a context.
  std::int64_t number = 0;
};

}  // namespace lazysparse::detail
