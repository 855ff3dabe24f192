#pragma once

#include <cstdint>
#include <lazysparse/context.hpp>

namespace lazysparse::detail {

/// All that the planner knows about the device and about the run it is planning.
struct Target {
  Device device = Device::cpu;
  /// Capacity, not free memory, so that choices are repeatable.
  std::int64_t memory_bytes = std::int64_t{16} << 30;
  bool vendor_only = false;
  bool deterministic = false;
  /// The caller gave a stream, so a warmed run must not wait for the whole device.
  bool has_callers_stream = false;
  /// The plan has run before, so generated kernels and packed copies are likely to pay.
  bool repeated = false;
  /// The plan ran out of memory, so it makes nothing that only buys speed.
  bool lean = false;
  /// It is part of a solve, where the iterations outweigh a product that memory could speed up.
  bool in_solver = false;
  /// Tests turn this off, to compare the rewritten graph with the plain one.
  bool rewrite = true;

  [[nodiscard]] bool is_gpu() const { return device == Device::cuda; }
};

}  // namespace lazysparse::detail
