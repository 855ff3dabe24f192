#include "compiler/fusion/group_steps.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace lazysparse::detail {
namespace {

/// How far back a tree looks for a group to join. It bounds planning time, and lifetimes.
constexpr int window = 16;

class Grouper {
 public:
  Grouper(const Program& program, const Region& region) : program_(program), region_(region) {}

  std::vector<Group> run() {
    std::vector<const Tree*> late;
    std::vector<const Tree*> write_backs;
    const std::vector<Tree> trees = find_trees(program_, region_);
    for (const Tree& tree : trees) {
      if (writes_state(root(tree), program_)) {
        write_backs.push_back(&tree);
      } else if (tree.feeds_only_state) {
        late.push_back(&tree);
      } else {
        place(tree);
      }
    }
    // Those that must come latest go first, so that the others can choose to share their loads.
    std::ranges::stable_sort(late, std::greater{},
                             [&](const Tree* tree) { return earliest(*tree); });
    for (const Tree* tree : late) place(*tree);
    for (const Tree* tree : write_backs) place(*tree);
    return std::move(groups_);
  }

 private:
  struct Source {
    int group;
    /// A scalar that is known only when all rows are done.
    bool after_rows;
  };

  [[nodiscard]] const Step& root(const Tree& tree) const {
    return region_.steps[tree.members.back()];
  }
  [[nodiscard]] const Compute& compute(int index) const {
    return std::get<Compute>(region_.steps[index].action);
  }

  /// The first group in which the tree's operands are ready, and what it overwrites has been read.
  [[nodiscard]] int earliest(const Tree& tree) const {
    const bool over_rows = is_over_rows(compute(tree.members.back()), program_);
    int first = 0;
    for (const int member : tree.members) {
      const Compute& step = compute(member);
      for (const SlotId id : region_.steps[member].reads) {
        const auto source = sources_.find(id);
        if (source == sources_.end()) continue;
        const bool in_register =
            is_only_local(step, id) && !(over_rows && source->second.after_rows);
        first = std::max(first, source->second.group + (in_register ? 0 : 1));
      }
    }
    const auto busy = writable_from_.find(root(tree).writes.front());
    return busy == writable_from_.end() ? first : std::max(first, busy->second);
  }

  static bool is_only_local(const Compute& step, SlotId id) {
    const auto is_it = [&](In operand) { return operand.id == id; };
    return std::ranges::any_of(step.local, is_it) && std::ranges::none_of(step.whole, is_it);
  }

  [[nodiscard]] KernelSize size_with(KernelSize size, const Tree& tree) const {
    for (const int member : tree.members) {
      size.add(program_, compute(member), member == tree.members.back());
    }
    return size;
  }

  [[nodiscard]] int shared_arrays(const Group& group, const Tree& tree) const {
    int shared = 0;
    for (const int member : tree.members) {
      for (const In argument : compute(member).local) {
        shared +=
            program_.slots[argument.id].kind == SlotKind::array && group.size.holds(argument.id);
      }
    }
    return shared;
  }

  /// The earliest group with room; for a tree that may be late, the one that saves most loads.
  [[nodiscard]] int choose_group(const Tree& tree) const {
    const int count = static_cast<int>(groups_.size());
    const Compute& last = compute(tree.members.back());
    const bool over_rows = is_over_rows(last, program_);
    int best = count;
    int most_shared = -1;
    for (int g = std::max(earliest(tree), count - window); g < count; ++g) {
      const Group& group = groups_[g];
      if (!group.is_open || (over_rows && group.rows && *group.rows != last.rows)) continue;
      if (!size_with(group.size, tree).fits()) continue;
      if (!tree.feeds_only_state) return g;
      if (const int shared = shared_arrays(group, tree); shared > most_shared) {
        best = g;
        most_shared = shared;
      }
    }
    return best;
  }

  void place(const Tree& tree) {
    const Step& last = root(tree);
    const bool is_open = std::holds_alternative<Compute>(last.action) && !last.is_cached();
    const int g = is_open ? choose_group(tree) : static_cast<int>(groups_.size());
    if (g == static_cast<int>(groups_.size())) groups_.push_back({.is_open = is_open});
    Group& group = groups_[g];
    if (is_open) group.size = size_with(std::move(group.size), tree);

    for (const int member : tree.members) {
      const Step& step = region_.steps[member];
      const auto* part = std::get_if<Compute>(&step.action);
      group.members.push_back(member);
      if (part != nullptr && is_over_rows(*part, program_)) group.rows = part->rows;
      bool after_rows = part != nullptr && part->code == Code::reduce;
      for (const SlotId id : step.reads) {
        if (program_.slots[id].home == Home::variable) {
          int& from = writable_from_[id];
          from = std::max(from, part != nullptr && is_only_local(*part, id) ? g : g + 1);
        } else if (const auto source = sources_.find(id); source != sources_.end()) {
          after_rows = after_rows || (source->second.group == g && source->second.after_rows);
        }
      }
      for (const SlotId id : step.writes) sources_[id] = {g, after_rows};
    }
  }

  const Program& program_;
  const Region& region_;
  std::vector<Group> groups_;
  std::unordered_map<SlotId, Source> sources_;
  /// For the state of a loop: the first group that may overwrite it.
  std::unordered_map<SlotId, int> writable_from_;
};

}  // namespace

std::vector<Group> group_steps(const Program& program, const Region& region) {
  return Grouper(program, region).run();
}

}  // namespace lazysparse::detail
