// The program: steps over slots, in regions. Every slot has one writer, except for the state of a
// resident loop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "compiler/steps.hpp"
#include "compiler/target.hpp"

namespace lazysparse::detail {

/// Symbolic steps make patterns and maps, numeric ones matrix values and what those need; the
/// results of both are cached. Apply steps always run.
enum class Stage : unsigned char { symbolic, numeric, apply };

enum class SlotKind : unsigned char { scalar, array, pattern, opaque };

enum class Home : unsigned char {
  input,
  constant,  // the integer `constant`, passed by value
  formula,   // index arithmetic on the row's number, which each fused step does for itself
  variable,  // a loop binds it
  owned,     // has an identity and its own memory, so it can be cached or given out
  scratch,   // at `offset` in its region's workspace
};

struct Slot {
  SlotKind kind = SlotKind::array;
  Element element = Element::f64;
  /// The length of an array; the entries of a pattern.
  Extent extent = {};
  /// Of a pattern.
  Summary summary = {};
  Home home = Home::owned;
  int region = 0;
  /// Of a formula: the instructions that it takes.
  std::int64_t constant = 0;
  std::int64_t offset = 0;
  bool on_host = false;
  /// It depends only on inputs that are steady.
  bool steady = true;

  [[nodiscard]] std::int64_t bytes() const {
    return saturating_product(extent.count, size_of(element));
  }
  /// Of a pattern: whether its indices take 64 bits, if it has the entries that are expected.
  [[nodiscard]] bool looks_wide() const {
    return std::max({summary.rows, summary.cols, extent.count}) > narrow_index_limit;
  }
};

inline constexpr int most_streams = 4;

struct Step {
  Action action;
  Stage stage = Stage::apply;
  /// Why this kind of step was chosen, where there was a choice.
  const Choice* choice = nullptr;
  /// From the action: the slots it reads (patterns that give its sizes too) and writes.
  std::vector<SlotId> reads = {};
  std::vector<SlotId> writes = {};

  int stream = 0;
  /// Earlier steps on other streams, whose events it waits for.
  std::vector<int> waits = {};
  bool records_event = false;
  /// Owned slots that nothing needs after it.
  std::vector<SlotId> releases = {};
  /// Stands for the step in the cache, whichever program it is in.
  Digest signature = {};

  [[nodiscard]] bool is_cached() const { return stage != Stage::apply; }
};

struct Region {
  std::vector<Step> steps;
  /// Read after its last step: the program's outputs, or what a loop carries on.
  std::vector<SlotId> results;
  /// The body of a resident loop.
  bool resident = false;
  /// The steps before this one are all cached.
  std::size_t first_applied = 0;
  /// Side streams start from the main one before `first_applied`, and join it after the last step.
  int streams = 1;
  /// The steps from `first_applied` on are recorded as one CUDA graph.
  bool replayed = false;
  std::int64_t workspace_bytes = 0;
};

struct Program {
  Target target;
  std::vector<Slot> slots;
  /// The first is the top level; the others are loop bodies, each after those around it.
  std::vector<Region> regions;
  std::vector<Place> inputs;
  std::vector<Place> outputs;
  std::unordered_map<SlotId, Compute> formulas;

  SlotId add_slot(const Slot& slot) {
    slots.push_back(slot);
    return static_cast<SlotId>(slots.size() - 1);
  }
};

}  // namespace lazysparse::detail
