// docs/plan.schema.json describes this, and a test holds the two together.
#include "compiler/print/description.hpp"
#include "compiler/print/json_text.hpp"

namespace lazysparse::detail {

// Found by argument-dependent lookup, so not in an unnamed namespace.

static std::string json_text(const Quantity& quantity) {
  return json_object({{"value", quantity.value}, {"estimated", quantity.estimated}});
}

static std::string json_text(const NodeDescription& node) {
  return json_object({{"label", node.label},
                      {"shape", node.shape},
                      {"is_input", node.is_input},
                      {"operands", node.operands}});
}

static std::string json_text(const GraphDescription& graph) {
  return json_object({{"text", graph.text}, {"nodes", graph.nodes}, {"outputs", graph.outputs}});
}

static std::string json_text(const InputDescription& input) {
  return json_object({{"name", input.name},
                      {"kind", input.kind},
                      {"element", input.element},
                      {"rows", input.rows},
                      {"cols", input.cols},
                      {"entries", input.entries}});
}

static std::string json_text(const Decision& decision) {
  return json_object({{"topic", decision.topic},
                      {"choice", decision.choice},
                      {"alternative", decision.alternative},
                      {"reason", decision.reason},
                      {"steps", decision.steps}});
}

static std::string json_text(const Measurement& measured) {
  return json_object({{"start_seconds", measured.start_seconds},
                      {"seconds", measured.seconds},
                      {"runs", measured.runs},
                      {"sampled", measured.sampled},
                      {"bytes", measured.bytes},
                      {"bytes_per_second", measured.bytes_per_second()},
                      {"iterations", measured.iterations},
                      {"sizes", measured.sizes}});
}

static std::string json_text(const ResidualPoint& point) {
  return json_object(
      {{"column", point.column}, {"iterations", point.iterations}, {"residual", point.residual}});
}

static std::string json_text(const AttemptDescription& attempt) {
  return json_object({{"method", attempt.method},
                      {"reason", attempt.reason},
                      {"outcome", attempt.outcome},
                      {"iterations", attempt.iterations},
                      {"history", attempt.history}});
}

static std::string json_text(const StepDescription& step) {
  std::optional<std::string> awaited;
  if (!step.host_waits_for.empty()) awaited = step.host_waits_for;
  return json_object({{"number", step.number},
                      {"stage", step.stage},
                      {"kind", step.kind},
                      {"stream", step.stream},
                      {"routine", step.routine},
                      {"purpose", step.purpose},
                      {"calls", step.calls},
                      {"work", step.work},
                      {"notes", step.notes},
                      {"needs", step.needs},
                      {"after", step.after},
                      {"host_waits_for", awaited},
                      {"cached", step.cached},
                      {"launches", step.launches},
                      {"bytes_moved", step.bytes_moved},
                      {"workspace_bytes", step.workspace_bytes},
                      {"ladder", step.ladder},
                      {"measured", step.measured},
                      {"attempts", step.attempts},
                      {"steps", step.steps}});
}

static std::string json_text(const BufferDescription& buffer) {
  return json_object({{"name", buffer.name},
                      {"home", buffer.home},
                      {"offset", buffer.offset},
                      {"bytes", buffer.bytes},
                      {"first_step", buffer.first_step},
                      {"last_step", buffer.last_step}});
}

static std::string json_text(const MemoryDescription& memory) {
  return json_object({{"inside", memory.inside},
                      {"workspace_bytes", memory.workspace_bytes},
                      {"buffers", memory.buffers}});
}

static std::string json_text(const Totals& totals) {
  return json_object({{"launches", totals.launches},
                      {"bytes_moved", totals.bytes_moved},
                      {"host_waits", totals.host_waits},
                      {"workspace_bytes", totals.workspace_bytes},
                      {"peak_bytes", totals.peak_bytes}});
}

static std::string json_text(const PassDescription& pass) {
  return json_object({{"name", pass.name},
                      {"purpose", pass.purpose},
                      {"changed", pass.changed},
                      {"lines", pass.lines}});
}

static std::string json_text(const KernelDescription& kernel) {
  return json_object({{"steps", kernel.steps}, {"source", kernel.source}});
}

static std::string json_text(const RunDescription& run) {
  return json_object({{"device", run.device},
                      {"seconds", run.seconds},
                      {"planning_seconds", run.planning_seconds},
                      {"peak_bytes", run.peak_bytes},
                      {"failure", run.failure}});
}

std::string as_json(const Description& description) {
  return json_object({{"version", 2},
                      {"target", description.target},
                      {"written", description.written},
                      {"rewritten", description.rewritten},
                      {"inputs", description.inputs},
                      {"decisions", description.decisions},
                      {"steps", description.steps},
                      {"outputs", description.outputs},
                      {"memory", description.memory},
                      {"totals", description.totals},
                      {"notes", description.notes},
                      {"passes", description.passes},
                      {"kernels", description.kernels},
                      {"run", description.run}}) +
         '\n';
}

}  // namespace lazysparse::detail
