#include "runtime/cuda/rows/captured_graph.hpp"

#include <array>
#include <cstdlib>
#include <lazysparse/errors.hpp>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "runtime/cuda/process_exit.hpp"
#include "runtime/cuda/rows/loop_condition.hpp"

namespace lazysparse::detail::cuda {
namespace {

struct DestroyGraph {
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
};
using OwnedGraph = std::unique_ptr<std::remove_pointer_t<cudaGraph_t>, DestroyGraph>;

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

OwnedGraph end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  return OwnedGraph(cudaStreamEndCapture(stream, &graph) == cudaSuccess ? graph : nullptr);
}

/// Null on failure. It is a graph of its own, because a capture that fails inside the body of a
/// WHILE node crashes the driver.
OwnedGraph capture_work(cudaStream_t stream, const std::function<void()>& work) {
  // In the global mode, the capture would forbid allocations in the application's other threads.
  if (cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal) != cudaSuccess) return {};
  try {
    work();
  } catch (const DeviceError&) {
    // If it was not the capture that a call objected to, it will fail again outside it.
    end_capture(stream);
    return {};
  } catch (...) {
    end_capture(stream);
    throw;
  }
  return end_capture(stream);
}

/// Null on failure.
OwnedGraph repeat_while_running(cudaGraph_t trip, const std::int64_t* status) {
  cudaGraph_t empty = nullptr;
  if (cudaGraphCreate(&empty, 0) != cudaSuccess) return {};
  OwnedGraph graph(empty);
  cudaGraphConditionalHandle condition{};
  cudaGraph_t body = add_while_node(graph.get(), condition);

  std::array<void*, 2> arguments{&condition, static_cast<void*>(&status)};
  cudaKernelNodeParams test{};
  test.func = loop_condition_kernel();
  test.gridDim = test.blockDim = dim3(1);
  test.kernelParams = arguments.data();
  cudaGraphNode_t trip_node = nullptr;
  cudaGraphNode_t test_node = nullptr;
  if (body == nullptr ||
      cudaGraphAddChildGraphNode(&trip_node, body, nullptr, 0, trip) != cudaSuccess ||
      cudaGraphAddKernelNode(&test_node, body, &trip_node, 1, &test) != cudaSuccess) {
    return {};
  }
  return graph;
}

/// Null on failure.
cudaGraphExec_t instantiate(const OwnedGraph& graph) {
  cudaGraphExec_t executable = nullptr;
  return graph && cudaGraphInstantiate(&executable, graph.get(), 0) == cudaSuccess ? executable
                                                                                   : nullptr;
}

/// None on failure.
std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  if (graph == nullptr || cudaGraphGetNodes(graph, nullptr, &count) != cudaSuccess) return {};
  std::vector<cudaGraphNode_t> nodes(count);
  if (count > 0 && cudaGraphGetNodes(graph, nodes.data(), &count) != cudaSuccess) return {};
  return nodes;
}

/// Nothing on failure. It includes the kinds of the edges: only a generated kernel may overlap its
/// predecessor, and the manual does not say that an update compares or changes that.
std::optional<Digest> form_of(cudaGraph_t graph, const std::vector<cudaGraphNode_t>& nodes) {
  std::size_t count = 0;
  if (nodes.empty() || cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count) != cudaSuccess) {
    return std::nullopt;
  }
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> kinds(count);
  if (count > 0 &&
      cudaGraphGetEdges(graph, from.data(), to.data(), kinds.data(), &count) != cudaSuccess) {
    return std::nullopt;
  }
  std::unordered_map<cudaGraphNode_t, std::size_t> numbers;
  for (cudaGraphNode_t node : nodes) numbers.emplace(node, numbers.size());
  Digest form;
  form.add(nodes.size());
  for (std::size_t k = 0; k < count; ++k) {
    form.add(numbers[from[k]]);
    form.add(numbers[to[k]]);
    form.add(kinds[k].type);
  }
  return form;
}

}  // namespace

bool host_drives_loops() {
  static const bool is_set = [] {
    const char* value = ::secure_getenv("LAZYSPARSE_HOST_LOOPS");
    return value != nullptr && std::string_view(value) == "1";
  }();
  return is_set;
}

std::unique_ptr<CapturedGraph> CapturedGraph::capture(cudaStream_t stream,
                                                      const std::function<void()>& work,
                                                      const std::int64_t* status, Spares spares) {
  const OwnedGraph trip = capture_work(stream, work);
  const std::vector<cudaGraphNode_t> nodes = nodes_of(trip.get());
  const std::optional<Digest> form = form_of(trip.get(), nodes);
  const auto executable_for = [&](const OwnedGraph& graph, bool is_loop) {
    for (std::unique_ptr<CapturedGraph>* spare : spares) {
      CapturedGraph& old = **spare;
      if (!graph || !form || old.form_ != form || old.runs_to_the_end_ != is_loop) continue;
      // A loop comes with a new conditional handle, which an update may refuse. Then a new graph is
      // made. The tests offer a loop the graph of another, and check its result either way.
      cudaGraphExecUpdateResultInfo outcome{};
      old.is_spoilt_ = cudaGraphExecUpdate(old.executable_, graph.get(), &outcome) != cudaSuccess;
      if (!old.is_spoilt_) return std::move(*spare);
    }
    auto made = std::make_unique<CapturedGraph>();
    made->nodes_ = nodes.size();
    made->form_ = form;
    made->runs_to_the_end_ = is_loop;
    made->executable_ = instantiate(graph);
    const bool usable =
        made->executable_ != nullptr &&
        cudaEventCreateWithFlags(&made->finished_, cudaEventDisableTiming) == cudaSuccess;
    return usable ? std::move(made) : nullptr;
  };
  std::unique_ptr<CapturedGraph> made;
  if (trip && status != nullptr && !host_drives_loops()) {
    made = executable_for(repeat_while_running(trip.get(), status), true);
  }
  if (!made) made = executable_for(trip, false);
  cudaGetLastError();  // or a later launch would be blamed for what failed here
  return made;
}

CapturedGraph::~CapturedGraph() {
  if (process_is_exiting()) return;
  if (finished_ != nullptr) {
    cudaEventSynchronize(finished_);
    cudaEventDestroy(finished_);
  }
  if (executable_ != nullptr) cudaGraphExecDestroy(executable_);
}

void CapturedGraph::launch(Gpu& gpu) {
  gpu.check(cudaGraphLaunch(executable_, gpu.stream()), "cudaGraphLaunch");
  gpu.check(cudaEventRecord(finished_, gpu.stream()), "cudaEventRecord");
}

}  // namespace lazysparse::detail::cuda
