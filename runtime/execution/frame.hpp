// What the slots of a program hold during one run.
#pragma once

#include <vector>

#include "compiler/program.hpp"
#include "runtime/execution/value.hpp"

namespace lazysparse::detail {

struct Binding {
  /// Null for workspace, and for a scalar from the host.
  DatumPtr owner = {};
  /// Of an array or a scalar on the device.
  void* data = nullptr;
  /// The items of an array, or the entries of a pattern.
  std::int64_t size = 0;
  HostScalar on_host = {};
};

class Frame {
 public:
  Frame(const Program& program, Pool& pool);

  [[nodiscard]] Binding& operator[](SlotId id) { return bindings_[id]; }
  void bind(SlotId id, DatumPtr datum);
  void bind(const Place& place, const Value& value);
  [[nodiscard]] Value value(const Place& place) const;

  [[nodiscard]] std::int64_t size(const Extent& extent) const;
  [[nodiscard]] std::int64_t total_size(const Ins& arrays) const;
  [[nodiscard]] ArrayRef array(In in) const;
  [[nodiscard]] const Pattern& pattern(In in) const;
  [[nodiscard]] const Opaque& opaque(In in) const;
  [[nodiscard]] RowOperand operand(SlotId id) const;

  /// Gives the slot memory, unless it has some.
  ArrayRef output(Out out);
  ArrayRef output(Out out, std::int64_t items);
  /// Places the region's scratch slots in a new workspace, which must outlive their use.
  [[nodiscard]] Buffer open_workspace(const Region& region);

 private:
  const Program& program_;
  Pool& pool_;
  std::vector<Binding> bindings_;
};

}  // namespace lazysparse::detail
