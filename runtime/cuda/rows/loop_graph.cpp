#include "runtime/cuda/rows/loop_graph.hpp"

#include <lazysparse/errors.hpp>

#include "runtime/cuda/process_exit.hpp"
#include "runtime/cuda/rows/loop_condition.hpp"

namespace lazysparse::detail::cuda {
namespace {

/// The empty body of a new WHILE node, which runs at least once at every launch. Null on failure.
cudaGraph_t add_while_node(cudaGraph_t graph, cudaGraphConditionalHandle& condition) {
  if (cudaGraphConditionalHandleCreate(&condition, graph, 1, cudaGraphCondAssignDefault) !=
      cudaSuccess) {
    return nullptr;
  }
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional.handle = condition;
  parameters.conditional.type = cudaGraphCondTypeWhile;
  parameters.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
  if (cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters) != cudaSuccess) {
    return nullptr;
  }
  return parameters.conditional.phGraph_out[0];
}

bool capture_trip(cudaGraph_t graph, cudaStream_t stream, const ResidentLoop& loop,
                  int iterations) {
  cudaGraphConditionalHandle condition{};
  cudaGraph_t body = add_while_node(graph, condition);
  // In the global mode, the capture would forbid allocations in the application's other threads.
  if (body == nullptr ||
      cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                    cudaStreamCaptureModeThreadLocal) != cudaSuccess) {
    return false;
  }
  bool queued = false;
  try {
    for (int k = 0; k < iterations; ++k) loop.iterate(k % 2);
    queued = queue_loop_condition(condition, loop.status, stream) == cudaSuccess;
  } catch (const DeviceError&) {
    // If it was not the capture that a call objected to, it will fail again outside it.
    queued = false;
  } catch (...) {
    cudaStreamEndCapture(stream, &body);
    throw;
  }
  return cudaStreamEndCapture(stream, &body) == cudaSuccess && queued;
}

}  // namespace

std::unique_ptr<LoopGraph> LoopGraph::capture(cudaStream_t stream, const ResidentLoop& loop,
                                              int iterations_per_trip) {
  auto made = std::make_unique<LoopGraph>();
  if (cudaGraphCreate(&made->graph_, 0) == cudaSuccess &&
      capture_trip(made->graph_, stream, loop, iterations_per_trip) &&
      cudaGraphInstantiate(&made->executable_, made->graph_, 0) == cudaSuccess &&
      cudaEventCreateWithFlags(&made->finished_, cudaEventDisableTiming) == cudaSuccess) {
    return made;
  }
  made.reset();
  cudaGetLastError();  // or a later launch would be blamed
  return nullptr;
}

LoopGraph::~LoopGraph() {
  if (process_is_exiting()) return;
  if (finished_ != nullptr) {
    cudaEventSynchronize(finished_);
    cudaEventDestroy(finished_);
  }
  if (executable_ != nullptr) cudaGraphExecDestroy(executable_);
  if (graph_ != nullptr) cudaGraphDestroy(graph_);
}

void LoopGraph::launch(Gpu& gpu) {
  gpu.check(cudaGraphLaunch(executable_, gpu.stream()), "cudaGraphLaunch");
  gpu.check(cudaEventRecord(finished_, gpu.stream()), "cudaEventRecord");
}

}  // namespace lazysparse::detail::cuda
