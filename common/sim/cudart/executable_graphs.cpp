/// @file
/// The runtime calls that instantiate, update and launch graphs.
#include <algorithm>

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

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return api(__func__,
             [&](const Actor& call) { launch_graph(executable_graphs()[graph], work_for(call, stream)); });
}

/// Programs try an update and instantiate anew if `info` says that it has failed, so that is no fault.
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  const cudaError_t error = api(__func__, [&](const Actor&) {
    give(info, cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateError});
    *info = update_nodes(executable_graphs()[executable].nodes, graph);
  });
  if (error != cudaSuccess || info->result == cudaGraphExecUpdateSuccess) return error;
  return last_error() = cudaErrorGraphExecUpdateFailure;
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
