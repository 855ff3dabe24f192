// Steps that a device may record once and replay: their memory, and what tells two recordings
// apart.
#pragma once

#include <span>

#include "runtime/execution/run.hpp"

namespace lazysparse::detail {

/// Gives the steps all their memory, since a recording must not allocate. The digest is equal for
/// two runs only if the steps would queue the same calls with the same arguments.
[[nodiscard]] Digest prepare_for_recording(Run& run, int region, std::span<const Step> steps);

/// While it lives, the steps read the host's scalars from the device. By value they would be frozen
/// into a recording, and each new number would need a new one.
class ScalarsOnDevice {
 public:
  ScalarsOnDevice(Run& run, std::span<const Step> steps);
  ScalarsOnDevice(const ScalarsOnDevice&) = delete;
  ScalarsOnDevice& operator=(const ScalarsOnDevice&) = delete;
  ~ScalarsOnDevice();

 private:
  Frame& frame_;
  std::vector<SlotId> slots_;
  std::vector<HostScalar> values_;
  Buffer block_;
};

}  // namespace lazysparse::detail
