/// @file
/// The runtime calls that instantiate, update and launch graphs.
#include <algorithm>
#include <utility>

#include "sim/host/capture.hpp"
#include "sim/host/executable_graph.hpp"

namespace warpschool::sim {
namespace {

HandleLeaks& executable_leaks() {
  static auto& leaks = *new HandleLeaks("executable graph", "cudaGraphExecDestroy");
  return leaks;
}

cudaError_t make_executable(const char* name, cudaGraphExec_t* result, cudaGraph_t graph, uint64_t flags) {
  return api(name, [&](const Actor& call) {
    require(graph != nullptr, "the graph is null, as it is after a capture that has failed");
    require(result != nullptr, "the pointer for its result is null");
    require(flags < uint64_t{2} * cudaGraphInstantiateFlagUseNodePriority, "the flags are unknown");
    if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) throw Unsupported("graphs that kernels launch");
    const auto is_made_from_it = [&](const auto& entry) { return entry.second.original == graph; };
    if (has_memory_nodes(graph) && std::ranges::any_of(executable_graphs().all(), is_made_from_it))
      require_no_memory_nodes(graph, "have two executable graphs at once");
    *result = executable_graphs().add({graph, flags, instantiate(graph)});
    executable_leaks().add(reinterpret_cast<uint64_t>(*result), call.line);
  });
}

ExecutableNode& switchable_node(cudaGraphExec_t graph, cudaGraphNode_t original) {
  ExecutableNode& node = executable_graphs()[graph].node_from(original);
  const cudaGraphNodeType type = node.content.type;
  require(
      type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy || type == cudaGraphNodeTypeMemset,
      "only a kernel, a copy or a fill can be disabled");
  return node;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* result, cudaGraph_t graph, unsigned long long flags) {
  return make_executable(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* result, cudaGraph_t graph,
                                          unsigned long long flags) {
  return make_executable(__func__, result, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* result, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* wanted) {
  if (wanted == nullptr) return api(__func__, [&](const Actor&) { given(wanted); });
  const cudaError_t error = make_executable(__func__, result, graph, wanted->flags);
  wanted->errNode_out = nullptr;
  wanted->result_out = error == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return error;
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t graph, unsigned long long* flags) {
  return api(__func__, [&](const Actor&) {
    give(flags, executable_graphs()[graph].flags & ~uint64_t{cudaGraphInstantiateFlagUpload});
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  return api(__func__, [&](const Actor&) {
    executable_graphs().remove(graph);
    executable_leaks().remove(reinterpret_cast<uint64_t>(graph));
  });
}

/// An upload only saves the first launch some time.
cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream) {
  return api(__func__, [&](const Actor&) {
    executable_graphs()[graph];
    check_not_capturing(stream_of(stream), "a graph cannot be uploaded in a stream that is being captured");
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream) {
  return api(__func__, [&](const Actor& call) {
    ExecutableGraph& graph = executable_graphs()[handle];
    const std::optional<ApiError> update = std::exchange(graph.failed_update, std::nullopt);
    if (update && last_error() == cudaErrorGraphExecUpdateFailure)
      runtime().device.announce(&Observer::on_api_error, *update);
    launch_graph(graph, work_for(call, stream));
  });
}

/// Programs try an update, and instantiate anew if it fails. So a failure is announced only if the program
/// goes on to launch the graph as it was, without having fetched the error.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  constexpr cudaError_t failure = cudaErrorGraphExecUpdateFailure;
  const cudaError_t error = api(__func__, [&](const Actor& call) {
    give(info, cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateError});
    ExecutableGraph& executable = executable_graphs()[handle];
    *info = update_nodes(executable.nodes, graph);
    executable.failed_update.reset();
    if (info->result == cudaGraphExecUpdateSuccess) return;
    executable.failed_update = {
        call, failure, error_name(failure),
        "the new graph has other nodes or dependencies, so the next launch runs the old one"};
  });
  return error == cudaSuccess && info->result != cudaGraphExecUpdateSuccess ? last_error() = failure : error;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node, unsigned is_enabled) {
  return api(__func__, [&](const Actor&) { switchable_node(graph, node).is_enabled = is_enabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t graph, cudaGraphNode_t node, unsigned* is_enabled) {
  return api(__func__,
             [&](const Actor&) { give(is_enabled, switchable_node(graph, node).is_enabled ? 1U : 0U); });
}

}  // extern "C"

}  // namespace warpschool::sim
