#include "runtime/execution/frame.hpp"

#include <cstring>
#include <utility>

#include "runtime/execution/shortage.hpp"

namespace lazysparse::detail {

Frame::Frame(const Program& program, Pool& pool)
    : program_(program), pool_(pool), bindings_(program.slots.size()) {
  for (std::size_t id = 0; id < bindings_.size(); ++id) {
    const Slot& slot = program.slots[id];
    if (slot.home == Home::constant)
      bindings_[id].on_host = host_scalar(slot.element, slot.constant);
  }
}

void Frame::bind(SlotId id, DatumPtr datum) {
  Binding binding;
  if (program_.slots[id].kind == SlotKind::pattern) {
    binding.size = static_cast<const Pattern&>(*datum).entries;
  } else if (program_.slots[id].kind != SlotKind::opaque) {
    binding.data = static_cast<const Array&>(*datum).items.data;
    binding.size = static_cast<const Array&>(*datum).items.size;
  }
  binding.owner = std::move(datum);
  bindings_[id] = std::move(binding);
}

void Frame::bind(const Place& place, const Value& value) {
  if (value.pattern) bind(place.pattern, value.pattern);
  if (value.values) bind(place.values, value.values);
  if (value.on_host) bindings_[place.values].on_host = *value.on_host;
}

Value Frame::value(const Place& place) const {
  Value value;
  if (place.pattern != no_slot) {
    value.pattern = std::static_pointer_cast<const Pattern>(bindings_[place.pattern].owner);
  }
  if (place.values == no_slot) return value;
  value.values = std::static_pointer_cast<const Array>(bindings_[place.values].owner);
  if (!value.values) value.on_host = bindings_[place.values].on_host;
  return value;
}

std::int64_t Frame::size(const Extent& extent) const {
  if (extent.is_known()) return extent.count;
  return saturating_product(bindings_[extent.of].size,
                            extent.times == no_slot ? 1 : bindings_[extent.times].size);
}

std::int64_t Frame::total_size(const Ins& arrays) const {
  std::int64_t total = 0;
  for (const In in : arrays) total += bindings_[in.id].size;
  return total;
}

ArrayRef Frame::array(In in) const {
  return {bindings_[in.id].data, bindings_[in.id].size, program_.slots[in.id].element};
}

const Pattern& Frame::pattern(In in) const {
  return static_cast<const Pattern&>(*bindings_[in.id].owner);
}

const Opaque& Frame::opaque(In in) const {
  return static_cast<const Opaque&>(*bindings_[in.id].owner);
}

RowOperand Frame::operand(SlotId id) const {
  const SlotKind kind = program_.slots[id].kind;
  if (kind == SlotKind::opaque) return opaque({id}).operand;
  const Binding& binding = bindings_[id];
  RowOperand operand{.data = binding.data, .size = binding.size};
  if (kind == SlotKind::pattern) {
    const Pattern& source = pattern({id});
    operand.data = source.columns.data();
    operand.offsets = source.offsets.data();
    operand.rows = source.rows;
    operand.wide = source.is_wide();
  }
  std::memcpy(operand.value, binding.on_host.data(), sizeof operand.value);
  return operand;
}

ArrayRef Frame::output(Out out) { return output(out, size(program_.slots[out.id].extent)); }

ArrayRef Frame::output(Out out, std::int64_t items) {
  if (bindings_[out.id].data == nullptr) {
    bind(out.id, std::make_shared<const Array>(pool_, program_.slots[out.id].element, items));
  }
  return array({out.id});
}

Buffer Frame::open_workspace(const Region& region) {
  if (region.workspace_bytes == 0) return {};
  Buffer workspace;
  try {
    workspace = pool_.allocate(region.workspace_bytes);
  } catch (const OutOfMemory& error) {
    throw_in_step(*largest_demand(program_, region, Home::scratch).step, error.what());
  }
  for (const Step& step : region.steps) {
    for (const SlotId id : step.writes) {
      const Slot& slot = program_.slots[id];
      if (slot.home != Home::scratch) continue;
      bindings_[id] = {nullptr, workspace.data<std::byte>() + slot.offset, slot.extent.count};
    }
  }
  return workspace;
}

}  // namespace lazysparse::detail
