// A program with what its runs share.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "compiler/footprint.hpp"
#include "compiler/program.hpp"
#include "runtime/backend/row_kernels.hpp"
#include "runtime/execution/shortage.hpp"

namespace lazysparse::detail {

struct Plan {
  Plan(Program planned, RowKernels& rows) : program(std::move(planned)) {
    std::vector<std::span<const Instruction>> generated;
    for (const Region& region : program.regions) {
      for (const Step& step : region.steps) {
        const auto* fused = std::get_if<Fused>(&step.action);
        if (fused != nullptr && fused->generated) generated.emplace_back(fused->instructions);
      }
    }
    rows.compile_ahead(generated);
    for (const Region& region : program.regions) {
      auto& prepared = kernels.emplace_back();
      for (const Step& step : region.steps) {
        const auto* fused = std::get_if<Fused>(&step.action);
        prepared.push_back(fused != nullptr ? rows.prepare(fused->instructions, fused->generated)
                                            : nullptr);
      }
    }
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /// What keeping it costs the host.
  [[nodiscard]] std::int64_t bytes() const {
    // Enough for what either back end makes of a fused step.
    constexpr std::int64_t kernel_bytes = 1536;
    constexpr std::int64_t instruction_bytes = 128;
    std::int64_t total =
        std::int64_t{sizeof(Plan)} + heap_bytes(program) + heap_bytes(kernels, value_bytes);
    for (const auto& prepared : kernels) total += heap_bytes(prepared);
    for (const Region& region : program.regions) {
      for (const Step& step : region.steps) {
        const auto* fused = std::get_if<Fused>(&step.action);
        if (fused != nullptr)
          total += kernel_bytes + instruction_bytes * std::ssize(fused->instructions);
      }
    }
    return total;
  }

  Program program;
  /// By region and step; null unless the step is fused.
  std::vector<std::vector<std::shared_ptr<RowKernel>>> kernels;
  Demand largest_array = std::ranges::max(
      largest_demand(program, program.regions[0], Home::owned),
      largest_demand(program, program.regions[0], Home::scratch), {}, &Demand::bytes);
  std::vector<std::uint8_t> value_bytes = value_bytes_an_entry(program);
  /// Different for each plan of a context.
  std::int64_t number = 0;
};

}  // namespace lazysparse::detail
