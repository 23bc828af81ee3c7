/// @file
/// The runtime calls that read a node's parameters back.
#include "sim/host/node_contents.hpp"

namespace warpschool::sim {
namespace {

NodeContent& content_of(cudaGraphNode_t node, cudaGraphNodeType type) {
  NodeContent& content = graph_nodes()[node].content;
  require(content.type == type, "the node is of another type");
  return content;
}

template <class SomeOperation>
SomeOperation& operation_of(cudaGraphNode_t node, cudaGraphNodeType type) {
  auto* operation = std::get_if<SomeOperation>(&content_of(node, type).operations.front());
  if (operation == nullptr) throw Unsupported("the parameters of a node that a library has queued");
  return *operation;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* result) {
  return api(__func__, [&](const Actor&) {
    auto& kernel = operation_of<KernelLaunch>(node, cudaGraphNodeTypeKernel);
    const std::vector<size_t> offsets = parameter_offsets(*kernel.launch.kernel->syntax);
    std::vector<void*>& arguments = graph_nodes()[node].arguments;
    arguments.resize(offsets.size() - 1);
    for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = kernel.launch.arguments.data() + offsets[i];
    const Work& work = kernel.launch.work;
    give(result, cudaKernelNodeParams{const_cast<void*>(kernel.function),
                                      {work.grid.x, work.grid.y, work.grid.z},
                                      {work.block.x, work.block.y, work.block.z},
                                      static_cast<unsigned>(work.dynamic_shared_bytes),
                                      arguments.data(),
                                      nullptr});
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* result) {
  return api(__func__, [&](const Actor&) {
    if (const auto& volume = content_of(node, cudaGraphNodeTypeMemcpy).volume) return give(result, *volume);
    const auto& copy = operation_of<Copy>(node, cudaGraphNodeTypeMemcpy);
    give(result, volume_of(copy.to, copy.from, copy.extent, cudaMemcpyDefault));
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* result) {
  return api(__func__, [&](const Actor&) {
    const auto& fill = operation_of<Fill>(node, cudaGraphNodeTypeMemset);
    give(result,
         cudaMemsetParams{const_cast<void*>(fill.to.start), fill.to.pitch, static_cast<unsigned>(fill.value),
                          static_cast<unsigned>(fill.element_bytes), fill.extent.width / fill.element_bytes,
                          fill.extent.rows});
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* result) {
  return api(__func__, [&](const Actor&) {
    const auto& host = operation_of<HostFunction>(node, cudaGraphNodeTypeHost);
    give(result, cudaHostNodeParams{host.function, host.data});
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* graph) {
  return api(__func__, [&](const Actor&) { give(graph, content_of(node, cudaGraphNodeTypeGraph).child); });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api(__func__,
             [&](const Actor&) { give(event, content_of(node, cudaGraphNodeTypeEventRecord).event); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return api(__func__,
             [&](const Actor&) { give(event, content_of(node, cudaGraphNodeTypeWaitEvent).event); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* result) {
  return api(__func__, [&](const Actor&) {
    const GraphAllocation& memory = *content_of(node, cudaGraphNodeTypeMemAlloc).memory;
    give(result, cudaMemAllocNodeParams{.poolProps = device_pool_properties(),
                                        .bytesize = memory.bytes(),
                                        .dptr = reinterpret_cast<void*>(memory.address())});
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return api(__func__, [&](const Actor&) {
    give(static_cast<uint64_t*>(pointer), content_of(node, cudaGraphNodeTypeMemFree).memory->address());
  });
}

}  // extern "C"

}  // namespace warpschool::sim
