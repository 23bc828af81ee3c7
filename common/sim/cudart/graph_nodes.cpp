/// @file
/// The runtime calls that add a node to a graph, or change one in a graph or in an executable graph.
#include "sim/cudart/edge_data.hpp"
#include "sim/host/executable_graph.hpp"
#include "sim/host/node_contents.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim {
namespace {

using MakeNode = std::function<NodeContent(const Actor&)>;

cudaError_t add_to_graph(const char* name, cudaGraphNode_t* node, cudaGraph_t graph,
                         const cudaGraphNode_t* after, size_t count, const MakeNode& make) {
  return api(name, [&](const Actor& call) {
    require(node != nullptr, "the pointer for its result is null");
    NodeList dependencies = nodes_of(graph, after, count);
    *node = add_node(graph, std::move(dependencies), make(call));
  });
}

cudaError_t set_in_graph(const char* name, cudaGraphNode_t node, const MakeNode& make) {
  return api(name, [&](const Actor& call) { set_node(node, make(call)); });
}

cudaError_t set_in_executable(const char* name, cudaGraphExec_t graph, cudaGraphNode_t original,
                              const MakeNode& make) {
  return api(name, [&](const Actor& call) {
    ExecutableNode& node = executable_graphs()[graph].node_from(original);
    NodeContent content = make(call);
    check_replacement(node.content, content);
    require(content.child == nullptr ||
                update_nodes(node.child, content.child).result == cudaGraphExecUpdateSuccess,
            "the new child graph has another shape than the old one");
    node.content = std::move(content);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* wanted) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return kernel_node(call, given(wanted)); });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* wanted) {
  return set_in_graph(__func__, node, [&](const Actor& call) { return kernel_node(call, given(wanted)); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* wanted) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return kernel_node(call, given(wanted)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* wanted) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return copy_node(call, given(wanted)); });
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* wanted) {
  return set_in_graph(__func__, node, [&](const Actor& call) { return copy_node(call, given(wanted)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* wanted) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return copy_node(call, given(wanted)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return copy_node(call, to, from, bytes, kind); });
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return set_in_graph(__func__, node,
                      [&](const Actor& call) { return copy_node(call, to, from, bytes, kind); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t graph, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return copy_node(call, to, from, bytes, kind); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count, const void* symbol,
                                           const void* from, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind) {
  return add_to_graph(__func__, node, graph, after, count, [&](const Actor& call) {
    return copy_node(call, symbol_as_destination(symbol, offset, kind), from, bytes, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(__func__, node, [&](const Actor& call) {
    return copy_node(call, symbol_as_destination(symbol, offset, kind), from, bytes, kind);
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                     const void* symbol, const void* from, size_t bytes,
                                                     size_t offset, cudaMemcpyKind kind) {
  return set_in_executable(__func__, graph, node, [&](const Actor& call) {
    return copy_node(call, symbol_as_destination(symbol, offset, kind), from, bytes, kind);
  });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return add_to_graph(__func__, node, graph, after, count, [&](const Actor& call) {
    return copy_node(call, to, symbol_as_source(symbol, offset, kind), bytes, kind);
  });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                                   size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return set_in_graph(__func__, node, [&](const Actor& call) {
    return copy_node(call, to, symbol_as_source(symbol, offset, kind), bytes, kind);
  });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t graph, cudaGraphNode_t node, void* to,
                                                       const void* symbol, size_t bytes, size_t offset,
                                                       cudaMemcpyKind kind) {
  return set_in_executable(__func__, graph, node, [&](const Actor& call) {
    return copy_node(call, to, symbol_as_source(symbol, offset, kind), bytes, kind);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* wanted) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return fill_node(call, given(wanted)); });
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* wanted) {
  return set_in_graph(__func__, node, [&](const Actor& call) { return fill_node(call, given(wanted)); });
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaMemsetParams* wanted) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return fill_node(call, given(wanted)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* wanted) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return host_node(call, given(wanted)); });
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* wanted) {
  return set_in_graph(__func__, node, [&](const Actor& call) { return host_node(call, given(wanted)); });
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                           const cudaHostNodeParams* wanted) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return host_node(call, given(wanted)); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count, cudaEvent_t event) {
  return add_to_graph(__func__, node, graph, after, count, [&](const Actor& call) {
    return event_node(call, cudaGraphNodeTypeEventRecord, event);
  });
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(__func__, node, [&](const Actor& call) {
    return event_node(call, cudaGraphNodeTypeEventRecord, event);
  });
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set_in_executable(__func__, graph, node, [&](const Actor& call) {
    return event_node(call, cudaGraphNodeTypeEventRecord, event);
  });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return event_node(call, cudaGraphNodeTypeWaitEvent, event); });
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_in_graph(__func__, node,
                      [&](const Actor& call) { return event_node(call, cudaGraphNodeTypeWaitEvent, event); });
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t graph, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set_in_executable(__func__, graph, node, [&](const Actor& call) {
    return event_node(call, cudaGraphNodeTypeWaitEvent, event);
  });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return child_node(call, child); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return set_in_executable(__func__, graph, node, [&](const Actor& call) { return child_node(call, child); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return empty_node(call); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* wanted) {
  return add_to_graph(__func__, node, graph, after, count, [&](const Actor& call) {
    return allocation_node(call, given(wanted).poolProps, given(wanted).bytesize, &given(wanted).dptr);
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
  return add_to_graph(__func__, node, graph, after, count,
                      [&](const Actor& call) { return free_node(call, pointer); });
}

#if CUDART_VERSION >= 12020
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             WITH_EDGE_DATA(const cudaGraphEdgeData* data, ) size_t count,
                             cudaGraphNodeParams* wanted) {
  return add_to_graph(__func__, node, graph, after, count, [&](const Actor& call) {
    WITH_EDGE_DATA(require_plain_edges(data, count));
    return any_node(call, given(wanted));
  });
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* wanted) {
  return set_in_graph(__func__, node, [&](const Actor& call) { return any_node(call, given(wanted)); });
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                       cudaGraphNodeParams* wanted) {
  return set_in_executable(__func__, graph, node,
                           [&](const Actor& call) { return any_node(call, given(wanted)); });
}
#endif

}  // extern "C"

}  // namespace warpschool::sim
