#include "compiler/passes/verify.hpp"

#include <fmt/format.h>

#include <map>
#include <stdexcept>

#include "compiler/in_place.hpp"
#include "compiler/step_order.hpp"

namespace lazysparse::detail {
namespace {

struct History {
  int writer = -1;
  /// Released, or overwritten in the workspace.
  bool gone = false;
  Clock accesses;
};

class Verifier {
 public:
  Verifier(const Program& program, int index, std::vector<History>& histories)
      : program_(program),
        index_(index),
        region_(program.regions[index]),
        clocks_(clocks_of(region_)),
        histories_(histories) {}

  void run() {
    for (const Step& step : region_.steps) {
      for (const SlotId id : step.reads) read(id);
      for (const SlotId id : step.writes) write(id);
      for (const SlotId id : step.releases) {
        require(step.stream == 0 && is_after(histories_[id].accesses), id, "released while in use");
        histories_[id].gone = true;
      }
      ++step_;
    }
    for (const SlotId id : region_.results) {
      const History& history = histories_[id];
      require(!is_own(id) || (history.writer >= 0 && !history.gone), id, "not there at the end");
    }
  }

 private:
  void require(bool holds, SlotId id, std::string_view fault) const {
    if (holds) return;
    throw std::logic_error(fmt::format(
        "lazysparse: faulty plan: in step {} of region {}, %{} is {}", step_, index_, id, fault));
  }

  [[nodiscard]] bool is_own(SlotId id) const {
    const Slot& slot = program_.slots[id];
    return slot.region == index_ && (slot.home == Home::owned || slot.home == Home::scratch);
  }
  [[nodiscard]] bool is_after(const Clock& accesses) const {
    return clocks_[step_].includes(accesses);
  }
  void touch(SlotId id) { histories_[id].accesses.latest[region_.steps[step_].stream] = step_; }

  void read(SlotId id) {
    if (!is_own(id)) return;
    const History& history = histories_[id];
    require(history.writer >= 0 && !history.gone, id, "read when it is not there");
    require(is_after(clocks_[history.writer]), id, "read with no event after its write");
    touch(id);
  }

  void write(SlotId id) {
    const Slot& slot = program_.slots[id];
    const Step& step = region_.steps[step_];
    if (slot.home == Home::variable) {
      const bool is_read = std::ranges::find(step.reads, id) != step.reads.end();
      require(
          region_.resident && region_.streams == 1 &&
              (!is_read || slot.kind == SlotKind::scalar || can_overwrite(step, program_, id, id)),
          id, "state that is overwritten while it is read");
      return;
    }
    require(is_own(id) && histories_[id].writer < 0, id, "written twice, or in the wrong region");
    if (slot.home == Home::scratch) occupy(id);
    histories_[id].writer = step_;
    touch(id);
  }

  void occupy(SlotId id) {
    const Slot& slot = program_.slots[id];
    const std::int64_t end = slot.offset + std::min(slot.bytes(), region_.workspace_bytes);
    auto other = occupants_.upper_bound(slot.offset);
    if (other != occupants_.begin()) --other;
    while (other != occupants_.end() && other->first <= end) {
      const Slot& old = program_.slots[other->second];
      if (old.offset + std::min(old.bytes(), region_.workspace_bytes) <= slot.offset ||
          old.offset >= end) {
        ++other;
        continue;
      }
      History& history = histories_[other->second];
      const Step& step = region_.steps[step_];
      const bool used_here = history.accesses.latest[step.stream] == step_;
      require(is_after(history.accesses), id, "written with no event after its memory's last use");
      require(!used_here ||
                  (old.offset == slot.offset && can_overwrite(step, program_, id, other->second)),
              id, "written over an operand");
      history.gone = true;
      other = occupants_.erase(other);
    }
    if (slot.bytes() > 0) occupants_[slot.offset] = id;
  }

  const Program& program_;
  int index_;
  const Region& region_;
  std::vector<Clock> clocks_;
  std::vector<History>& histories_;
  std::map<std::int64_t, SlotId> occupants_;
  int step_ = 0;
};

}  // namespace

void verify(const Program& program) {
  std::vector<History> histories(program.slots.size());
  for (int index = 0; index < static_cast<int>(program.regions.size()); ++index) {
    Verifier(program, index, histories).run();
  }
}

}  // namespace lazysparse::detail
