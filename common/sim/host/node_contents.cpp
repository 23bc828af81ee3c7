/// @file
/// Most nodes are made by capturing what the like call in a stream would queue.
#include "sim/host/node_contents.hpp"

#include "sim/host/capture.hpp"
#include "sim/host/launches.hpp"
#include "sim/host/registry.hpp"
#include "sim/host/transfer.hpp"

namespace warpschool::sim {

NodeContent kernel_node(const Actor& call, const cudaKernelNodeParams& wanted) {
  if (wanted.extra != nullptr) throw Unsupported("a kernel node's arguments in `extra`");
  require(wanted.kernelParams != nullptr || kernel_at(wanted.func).syntax->parameters.empty(),
          "the kernel has parameters, and kernelParams is null");
  return captured_from([&] {
    enqueue_launch(wanted.func, wanted.kernelParams,
                   {wanted.gridDim, wanted.blockDim, wanted.sharedMemBytes, nullptr, call.line});
  });
}

NodeContent copy_node(const Actor& call, const cudaMemcpy3DParms& wanted) {
  NodeContent node = captured_from([&] { copy_volume(call, wanted, nullptr, true); });
  node.volume = wanted;
  return node;
}

NodeContent copy_node(const Actor& call, void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_node(call, volume_of({to}, {from}, {bytes}, kind));
}

NodeContent fill_node(const Actor& call, const cudaMemsetParams& wanted) {
  const size_t size = wanted.elementSize;
  require(size == 1 || size == 2 || size == 4, "an element must have 1, 2 or 4 bytes");
  require(reinterpret_cast<uint64_t>(wanted.dst) % size == 0,
          "the destination is not aligned to its elements");
  NodeContent node = captured_from([&] {
    fill(call, {wanted.dst, wanted.pitch}, static_cast<int>(wanted.value),
         {wanted.width * size, wanted.height}, nullptr, true);
  });
  std::get<Fill>(node.operations.front()).element_bytes = size;
  return node;
}

NodeContent host_node(const Actor& call, const cudaHostNodeParams& wanted) {
  require(wanted.fn != nullptr, "the function is null");
  return node_for(work_for(call, nullptr), {HostFunction{.function = wanted.fn, .data = wanted.userData}});
}

NodeContent empty_node(const Actor& call) { return {.work = work_for(call, nullptr)}; }

NodeContent child_node(const Actor& call, cudaGraph_t child) {
  graphs()[child];
  return {.type = cudaGraphNodeTypeGraph, .work = work_for(call, nullptr), .child = child};
}

NodeContent event_node(const Actor& call, cudaGraphNodeType type, cudaEvent_t event) {
  runtime().events[event];
  return {.type = type, .work = work_for(call, nullptr), .event = event};
}

NodeContent allocation_node(const Actor& call, const cudaMemPoolProps& pool, size_t bytes, void** address) {
  check_pool_properties(pool);
  require(bytes != 0, "it asks for no bytes");
  const std::shared_ptr<GraphAllocation> memory = GraphAllocation::make(bytes, call.line);
  *address = reinterpret_cast<void*>(memory->address());
  return node_for(work_for(call, nullptr), {Allocation{memory->address(), memory}});
}

NodeContent free_node(const Actor& call, const void* address) {
  const std::shared_ptr<GraphAllocation> memory = GraphAllocation::at(reinterpret_cast<uint64_t>(address));
  return node_for(work_for(call, nullptr), {Free{memory->address(), memory}});
}

#if CUDART_VERSION >= 12020
NodeContent any_node(const Actor& call, cudaGraphNodeParams& wanted) {
  const cudaKernelNodeParamsV2& kernel = wanted.kernel;
  const cudaMemsetParamsV2& set = wanted.memset;
  switch (wanted.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_node(call, {kernel.func, kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes,
                                kernel.kernelParams, kernel.extra});
    case cudaGraphNodeTypeMemcpy: return copy_node(call, wanted.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_node(call, {set.dst, set.pitch, set.value, set.elementSize, set.width, set.height});
    case cudaGraphNodeTypeHost: return host_node(call, {wanted.host.fn, wanted.host.userData});
    case cudaGraphNodeTypeEmpty: return empty_node(call);
    case cudaGraphNodeTypeGraph:
#if CUDART_VERSION >= 12090
      if (wanted.graph.ownership == cudaGraphChildGraphOwnershipMove)
        throw Unsupported("child graphs that are moved");
#endif
      return child_node(call, wanted.graph.graph);
    case cudaGraphNodeTypeWaitEvent: return event_node(call, wanted.type, wanted.eventWait.event);
    case cudaGraphNodeTypeEventRecord: return event_node(call, wanted.type, wanted.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
      return allocation_node(call, wanted.alloc.poolProps, wanted.alloc.bytesize, &wanted.alloc.dptr);
    case cudaGraphNodeTypeMemFree: return free_node(call, wanted.free.dptr);
    default: throw Unsupported("conditional nodes and external semaphores in graphs");
  }
}
#endif

cudaMemcpy3DParms volume_of(Rows to, Rows from, Extent extent, cudaMemcpyKind kind) {
  const auto side = [&](Rows rows) {
    return cudaPitchedPtr{const_cast<void*>(rows.start), std::max(rows.pitch, extent.width), extent.width,
                          extent.rows};
  };
  return {.srcPtr = side(from), .dstPtr = side(to), .extent = {extent.width, extent.rows, 1}, .kind = kind};
}

}  // namespace warpschool::sim
