#include "compiler/pipeline.hpp"

#include "compiler/lowering/lower.hpp"
#include "compiler/passes/drop_dead_steps.hpp"
#include "compiler/passes/fuse.hpp"
#include "compiler/passes/infer_properties.hpp"
#include "compiler/passes/make_loops_resident.hpp"
#include "compiler/passes/order_products.hpp"
#include "compiler/passes/plan_memory.hpp"
#include "compiler/passes/repeat_look_ups.hpp"
#include "compiler/passes/schedule_streams.hpp"
#include "compiler/passes/simplify.hpp"
#include "compiler/passes/stage.hpp"
#include "compiler/passes/verify.hpp"

namespace lazysparse::detail {

Graph rewrite(const Graph& graph, const Target& target) {
  Graph result = infer_properties(graph, target);
  if (!target.rewrite) return result;
  for (const auto pass : {simplify, order_products}) result = pass(result, target);
  return result;
}

Program make_program(const Graph& graph, const Target& target) {
  Program program = lower(graph, target);
  for (const auto pass : {repeat_look_ups, drop_dead_steps, make_loops_resident, stage, fuse,
                          schedule_streams, plan_memory}) {
    pass(program);
  }
  verify(program);
  return program;
}

}  // namespace lazysparse::detail
