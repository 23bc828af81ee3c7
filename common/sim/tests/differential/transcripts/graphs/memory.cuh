/// @file
/// The scenes on memory nodes and memory pools.
#pragma once

#include <cstdint>

#include "set_up.cuh"

cudaError_t add_allocation() {
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = bytes;
  const cudaError_t result = cudaGraphAddMemAllocNode(&first, graph, nullptr, 0, &parameters);
  memory = parameters.dptr;
  return result;
}

uint64_t graph_memory(cudaGraphMemAttributeType attribute) {
  uint64_t value = 1;
  cudaDeviceGetGraphMemAttribute(0, attribute, &value);
  return value;
}

void memory_nodes() {
  set_up();
  cudaGraph_t clone = nullptr;
  cudaGraphExec_t again = nullptr;
  cudaGraphCreate(&graph, 0);
  SHOW(add_allocation());
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &first, 1, device));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroyNode(first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(cudaGraphInstantiate(&again, graph, 0));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  SHOW(cudaGraphLaunch(runnable, stream));
  VALUE(graph_memory(cudaGraphMemAttrUsedMemCurrent));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  SHOW(cudaMemsetAsync(memory, 0, bytes, stream));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaStreamSynchronize(stream));
  SHOW(cudaFree(memory));
  SHOW(cudaFree(memory));
  VALUE(graph_memory(cudaGraphMemAttrUsedMemCurrent));
  SHOW(cudaDeviceGraphMemTrim(0));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemCurrent));
  VALUE(graph_memory(cudaGraphMemAttrReservedMemHigh));
  SHOW(cudaGraphExecDestroy(runnable));
  SHOW(cudaGraphInstantiate(&runnable, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(runnable, stream));
  SHOW(cudaGraphLaunch(runnable, stream));

  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory));
  SHOW(cudaGraphInstantiate(&again, graph, 0));
  SHOW(cudaGraphLaunch(again, stream));
  SHOW(cudaGraphLaunch(again, stream));

  cudaGraphCreate(&graph, 0);
  add_allocation();
  SHOW(cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, memory));
  cudaGraphCreate(&graph, 0);
  add_allocation();
  SHOW(cudaGraphAddMemFreeNode(&second, graph, &first, 1, memory));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &second, 1, memory));
  SHOW(remove_edge(first, second));
  cudaGraphCreate(&clone, 0);
  SHOW(cudaGraphAddChildGraphNode(&node, clone, nullptr, 0, graph));
  SHOW(cudaGraphAddMemFreeNode(&node, clone, nullptr, 0, memory));
  SHOW(cudaDeviceSynchronize());
}

cudaMemPool_t pool;
uint64_t attribute(cudaMemPoolAttr which) {
  uint64_t value = 0;
  cudaMemPoolGetAttribute(pool, which, &value);
  return value;
}
cudaError_t set_attribute(cudaMemPoolAttr which, uint64_t value) {
  return cudaMemPoolSetAttribute(pool, which, &value);
}

void pools() {
  set_up();
  cudaMemPool_t current = nullptr;
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 7));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
  SHOW(cudaMemPoolDestroy(pool));
  VALUE(attribute(cudaMemPoolReuseFollowEventDependencies));
  VALUE(attribute(cudaMemPoolAttrReleaseThreshold));
  SHOW(cudaMallocAsync(&memory, 1000, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaFreeAsync(memory, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrUsedMemHigh));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemHigh, 1));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemHigh, 0));
  VALUE(attribute(cudaMemPoolAttrUsedMemHigh));
  SHOW(set_attribute(cudaMemPoolAttrUsedMemCurrent, 0));

  cudaMemPoolProps properties{};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 7};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.location.id = 0;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  SHOW(set_attribute(cudaMemPoolAttrReleaseThreshold, 40 << 20));
  SHOW(cudaMallocFromPoolAsync(&memory, 100 << 20, pool, stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolTrimTo(pool, 1));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  SHOW(cudaMemPoolTrimTo(pool, 0));
  VALUE(attribute(cudaMemPoolAttrReservedMemCurrent));
  VALUE(attribute(cudaMemPoolAttrReservedMemHigh));
  SHOW(cudaMallocFromPoolAsync(&memory, bytes, nullptr, stream));
  cudaMemAccessDesc access{properties.location, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  access.flags = cudaMemAccessFlagsProtNone;
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  SHOW(cudaMemPoolGetAccess(&access.flags, pool, &access.location));
  VALUE(access.flags);
  SHOW(cudaDeviceSetMemPool(0, pool));
  SHOW(cudaMallocAsync(&memory, bytes, stream));
  VALUE(attribute(cudaMemPoolAttrUsedMemCurrent));
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaDeviceGetMemPool(&current, 0));
  VALUE(current == pool);
  SHOW(cudaMemsetAsync(memory, 0, bytes, stream));
  SHOW(cudaFreeAsync(memory, stream));
  SHOW(cudaStreamSynchronize(stream));
}
