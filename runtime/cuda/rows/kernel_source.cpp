#include "runtime/cuda/rows/kernel_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "compiler/elements.hpp"
#include "kernel_headers.hpp"
#include "runtime/cuda/rows/step_shape.hpp"

namespace lazysparse::detail::cuda {
namespace {

std::string_view type_name(Element element) {
  constexpr std::array names{"float", "double", "Complex<float>", "Complex<double>",
                             "bool",  "int",    "long long"};
  return names[static_cast<std::size_t>(element)];
}

std::string_view reduction_name(Reduction reduction) {
  constexpr std::array names{"Reduction::sum", "Reduction::norm", "Reduction::min",
                             "Reduction::max"};
  return names[static_cast<std::size_t>(reduction)];
}

std::string argument_list(const Instruction& instruction) {
  std::vector<std::string> names;
  for (const signed char source : instruction.registers) {
    if (source != Instruction::none) names.push_back(fmt::format("r{:d}", source));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string operand(const Instruction& instruction, int k) {
  return fmt::format("operands.at[{:d}]", instruction.operands[k]);
}

std::string optional_array(const Instruction& instruction, int k) {
  return instruction.operands[k] == Instruction::none ? "nullptr"
                                                      : operand(instruction, k) + ".data";
}

std::string map_function(const Instruction& instruction) {
  const std::string_view type = type_name(instruction.type);
  const std::string_view function = name_of(instruction.function);
  switch (instruction.function) {
    case Function::cast: return fmt::format("convert<{}>", type);
    case Function::where: return "where";
    case Function::random_uniform:
    case Function::random_normal: return fmt::format("draw<Function::{}, {}>", function, type);
    default: return fmt::format("apply<Function::{}>", function);
  }
}

/// What instruction `k` leaves in its register.
std::string expression(const Instruction& instruction, std::size_t k) {
  const std::string_view type = type_name(instruction.type);
  const std::string first = operand(instruction, 0);
  const std::string arguments = argument_list(instruction);
  switch (instruction.code) {
    case Code::map: return fmt::format("{}({})", map_function(instruction), arguments);
    case Code::reduce: return fmt::format("total{}.result()", k);
    case Code::gather: return fmt::format("gather<{}>({}, {})", type, first, arguments);
    case Code::product:
      return fmt::format("product<{}>({}, {}, {}, cursor)", type, first,
                         optional_array(instruction, 1), optional_array(instruction, 2));
    case Code::packed_product:
      return fmt::format("packed_product<{}>(slice{}, {}, {}, {}, cursor)", type, k, first,
                         operand(instruction, 1), operand(instruction, 2));
    case Code::entry_row: return fmt::format("entry_row({}, {})", first, arguments);
    case Code::entry_column: return fmt::format("entry_column({}, {})", first, arguments);
    case Code::entry_count: return first + ".size";
    case Code::find: return fmt::format("find_entry({}, {})", first, arguments);
    case Code::row: return "cursor.row()";
    case Code::load:
      return instruction.phase == Phase::rows ? fmt::format("load_row<{}>({}, cursor)", type, first)
                                              : fmt::format("load_scalar<{}>({})", type, first);
    case Code::store: break;
  }
  return {};
}

/// The statements of the kernel, by where they go.
class KernelText {
 public:
  void add(const Instruction& instruction, std::size_t k) {
    for (const signed char used : instruction.operands) operands_ = std::max(operands_, used + 1);
    const bool in_rows = instruction.phase == Phase::rows;
    if (instruction.code == Code::store) {
      (in_rows ? row_effects_ : after_) +=
          fmt::format("store({}, {}, {});\n", operand(instruction, 0),
                      in_rows ? "cursor.row()" : "0", argument_list(instruction));
      return;
    }
    if (instruction.code == Code::reduce) add_accumulator(instruction, k);
    if (instruction.code == Code::packed_product) {
      row_loads_ += fmt::format("const Slice slice{} = load_slice({}, cursor);\n", k,
                                operand(instruction, 0));
    }
    place_of(instruction) += fmt::format("const {} r{} = {};\n", type_name(instruction.type), k,
                                         expression(instruction, k));
  }

  [[nodiscard]] std::string whole(const StepShape& shape) const {
    std::string body = before_;
    if (shape.has_rows) {
      // The status is needed only before the first effect, so its load overlaps those of the first
      // rows. The barrier keeps the compiler from moving those behind the test.
      body += fmt::format(
          "#pragma unroll 1\n"
          "for (RowCursor cursor(task, {}); cursor.warp_has_rows(); cursor.advance()) {{\n"
          "{}{}__syncwarp();\n"
          "if (is_over) break;\n"
          "if (cursor.has_row()) {{\n{}}}\n}}\n",
          shape.can_be_spread() ? "task.spread" : "0", row_loads_, row_work_, row_effects_);
    }
    body += "if (is_over) return pass_on_status(task);\n";
    if (shape.has_after) {
      // Without a reduction, an empty part still tells the last block that the others are done.
      body += fmt::format(
          "admit_next_kernel();\n"
          "{}Parts<{}> parts{{{{{}}}, {{{}}}}};\n"
          "if (!parts.merge_over_grid(task.mailbox)) return;\n{}",
          after_loads_, std::max(shape.parts, 1), part_kinds_, part_values_, after_);
    }
    // Room for two blocks lets the assembler spend 64 registers on loads in flight.
    return fmt::format(
        "extern \"C\" __global__ void __launch_bounds__({}, 2)\n"
        "{}(const RowTask task, const RowOperands<{}> operands) {{\n"
        "follow_previous_kernel();\n"
        "const bool is_over = is_loop_over(task);\n{}}}\n",
        generated_block_threads, generated_kernel_name, operands_, body);
  }

 private:
  std::string& place_of(const Instruction& instruction) {
    if (instruction.phase == Phase::before) return before_;
    // The compiler would not start a load ahead of the loops of a product or of a reduction.
    const bool is_load = instruction.code == Code::load;
    if (instruction.phase == Phase::after) return is_load ? after_loads_ : after_;
    if (instruction.code == Code::reduce) return after_;
    return is_load ? row_loads_ : row_work_;
  }

  void add_accumulator(const Instruction& instruction, std::size_t k) {
    const std::string_view kind = reduction_name(instruction.reduction);
    before_ += fmt::format("Accumulator<{}, {}> total{};\n", kind,
                           type_name(instruction.argument_type), k);
    row_effects_ += fmt::format("total{}.add({});\n", k, argument_list(instruction));
    const int count = math::part_count(instruction.reduction, instruction.argument_type);
    for (int part = 0; part < count; ++part) {
      part_kinds_ += fmt::format("{}, ", kind);
      part_values_ += fmt::format("total{}.parts[{}], ", k, part);
      after_ += fmt::format("total{}.parts[{}] = parts.values[{}];\n", k, part, parts_++);
    }
  }

  std::string before_;
  std::string row_loads_;
  std::string row_work_;
  std::string row_effects_;
  std::string part_kinds_;
  std::string part_values_;
  std::string after_loads_;
  std::string after_;
  int parts_ = 0;
  int operands_ = 1;
};

}  // namespace

std::string kernel_definition(std::span<const Instruction> instructions) {
  KernelText text;
  for (std::size_t k = 0; k < instructions.size(); ++k) text.add(instructions[k], k);
  return text.whole(StepShape(instructions));
}

std::string kernel_source(std::span<const Instruction> instructions) {
  return fmt::format("{}\nnamespace lazysparse::detail::cuda {{\nusing namespace math;\n{}}}\n",
                     embedded_kernel_headers, kernel_definition(instructions));
}

}  // namespace lazysparse::detail::cuda
