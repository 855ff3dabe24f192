#include "compiler/reflection.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <boost/hana/accessors.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/tuple.hpp>
#include <concepts>
#include <type_traits>

#include "compiler/footprint.hpp"

namespace lazysparse::detail {
namespace {

namespace hana = boost::hana;

template <class T, class... Choices>
concept OneOf = (std::same_as<std::remove_cvref_t<T>, Choices> || ...);

template <class AnyAction, class Visit>
void for_each_member(AnyAction& action, Visit visit) {
  std::visit(
      [&](auto& step) {
        hana::for_each(hana::accessors<std::remove_cvref_t<decltype(step)>>(), [&](auto member) {
          visit(hana::first(member).c_str(), hana::second(member)(step));
        });
      },
      action);
}

/// Calls visit(name, field) for each field, and for each item of a list of slots.
template <class AnyAction, class Visit>
void for_each_field(AnyAction& action, Visit visit) {
  for_each_member(action, [&](const char* name, auto& field) {
    if constexpr (OneOf<decltype(field), Ins, Outs>) {
      for (auto& item : field) visit(name, item);
    } else {
      visit(name, field);
    }
  });
}

// One overload for each type of field. An unknown type fails to compile, so that nothing which
// changes a step's result can be left out of its signature.
class Signer {
 public:
  Signer(const Step& step, const Program& program) : reads_(step.reads), program_(program) {}

  void operator()(In in) {
    digest.add(in.id == no_slot);
    if (in.id == no_slot) return;
    const Slot& slot = program_.slots[in.id];
    digest.add(slot.element);
    digest.add(slot.home == Home::constant);
    digest.add(slot.constant);
  }
  void operator()(Out out) {
    const Slot& slot = program_.slots[out.id];
    digest.add(slot.kind);
    digest.add(slot.element);
    digest.add(slot.summary.rows);
    digest.add(slot.summary.cols);
    (*this)(slot.extent);
  }
  void operator()(const Extent& extent) {
    digest.add(extent.is_known() ? extent.count : -1);
    // The reads name a slot once, however many sizes it gives.
    for (const SlotId id : {extent.of, extent.times})
      digest.add(id == no_slot ? -1 : std::ranges::find(reads_, id) - reads_.begin());
  }
  void operator()(const GemmShape& shape) {
    for (const auto size : {shape.rows, shape.cols, shape.inner}) digest.add(size);
    digest.add(shape.transpose_left);
    digest.add(shape.transpose_right);
  }
  void operator()(const std::vector<Instruction>& instructions) {
    const Digest all = digest_of(instructions);
    digest.add(all.low);
    digest.add(all.high);
  }
  void operator()(OneOf<bool, std::int64_t, Code, Function, Reduction> auto word) {
    digest.add(word);
  }
  // Loops and solves are never cached or shared.
  void operator()(const OneOf<LoopForm, std::shared_ptr<const SolveSystem>> auto& /*form*/) {}

  Digest digest;

 private:
  const std::vector<SlotId>& reads_;
  const Program& program_;
};

}  // namespace

Digest digest_of(const std::vector<Instruction>& instructions) {
  static_assert(std::has_unique_object_representations_v<Instruction>);
  Digest digest;
  for (const Instruction& instruction : instructions) {
    for (const auto word : std::bit_cast<std::array<std::uint32_t, 3>>(instruction))
      digest.add(word);
  }
  return digest;
}

void record_effects(Step& step, const Program& program) {
  step.reads.clear();
  step.writes.clear();
  constexpr std::size_t usual_reads = 6;
  step.reads.reserve(usual_reads);
  boost::container::small_vector<SlotId, usual_reads> sizes;
  for_each_field(step.action, [&]<class Field>(const char*, const Field& field) {
    if constexpr (OneOf<Field, In>) {
      if (field.id != no_slot) step.reads.push_back(field.id);
    } else if constexpr (OneOf<Field, Out>) {
      step.writes.push_back(field.id);
      const Extent& extent = program.slots[field.id].extent;
      sizes.insert(sizes.end(), {extent.of, extent.times});
    } else if constexpr (OneOf<Field, Extent>) {
      sizes.insert(sizes.end(), {field.of, field.times});
    }
  });
  for (const SlotId pattern : sizes) {
    const auto has = [&](const auto& slots) {
      return std::count(slots.begin(), slots.end(), pattern);
    };
    if (pattern != no_slot && !has(step.reads) && !has(step.writes)) step.reads.push_back(pattern);
  }
}

void rename_reads(Step& step, const Program& program, const std::function<SlotId(SlotId)>& rename) {
  for_each_field(step.action, [&]<class Field>(const char*, Field& field) {
    if constexpr (OneOf<Field, In>) {
      if (field.id != no_slot) field.id = rename(field.id);
    }
  });
  record_effects(step, program);
}

Digest signature_of(const Step& step, const Program& program) {
  Signer signer(step, program);
  signer.digest.add(step.action.index());
  for_each_field(step.action, [&](const char*, const auto& field) { signer(field); });
  return signer.digest;
}

std::int64_t action_heap_bytes(const Action& action) {
  std::int64_t bytes = 0;
  for_each_member(action, [&]<class Field>(const char*, const Field& field) {
    if constexpr (OneOf<Field, Ins, Outs, std::vector<Instruction>>) {
      bytes += heap_bytes(field);
    } else if constexpr (OneOf<Field, LoopForm>) {
      bytes += heap_bytes(field.variables, field.next);
    } else if constexpr (OneOf<Field, std::shared_ptr<const SolveSystem>>) {
      bytes +=
          std::int64_t{sizeof(SolveSystem)} + heap_bytes(field->system) + heap_bytes(field->places);
    }
  });
  return bytes;
}

std::string_view name_of(const Action& action) {
  return std::visit([](const auto& step) { return step.name; }, action);
}

std::string assignment_text(const Action& action,
                            const std::function<std::string(SlotId)>& slot_name) {
  std::string written;
  std::string read;
  for_each_field(action, [&]<class Field>(const char*, const Field& field) {
    if constexpr (OneOf<Field, In, Out>) {
      std::string& list = OneOf<Field, In> ? read : written;
      if (field.id != no_slot) list += (list.empty() ? "" : ", ") + slot_name(field.id);
    }
  });
  return written + " = " + std::string(name_of(action)) + "(" + read + ")";
}

}  // namespace lazysparse::detail
