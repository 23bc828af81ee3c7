/// @file
/// The scenes that build a graph node by node, and update it.
#pragma once

#include "set_up.cuh"

/// A kernel node's parameters, which stay good until the next call.
const cudaKernelNodeParams* kernel(int amount, unsigned threads = 1, void (*function)(int*, int) = add) {
  static int value;
  static void* arguments[] = {&device, &value};
  static cudaKernelNodeParams parameters;
  value = amount;
  parameters = {reinterpret_cast<void*>(function), dim3(1), dim3(threads), 0, arguments, nullptr};
  return &parameters;
}

cudaError_t add_fill(unsigned value, unsigned element_size, size_t width) {
  const cudaMemsetParams parameters{device, 0, value, element_size, width, 1};
  return cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &parameters);
}

void building() {
  set_up();
  cudaGraph_t clone = nullptr;
  SHOW(cudaGraphCreate(&graph, 1));
  SHOW(cudaGraphCreate(&graph, 0));
  SHOW(cudaGraphAddKernelNode(&first, graph, nullptr, 0, kernel(1)));
  SHOW(cudaGraphAddKernelNode(&second, graph, &first, 1, kernel(2)));
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 1, kernel(1)));
  VALUE(cudaGraphAddKernelNode(&node, graph, nullptr, 0, kernel(1, 2048)) != cudaSuccess);
  const cudaGraphNode_t twice[] = {first, first};
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 2 * bytes, cudaMemcpyDefault));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, pinned, 0, cudaMemcpyDefault));
  SHOW(add_fill(0, 3, 1));
  SHOW(add_fill(0, 4, bytes));
  SHOW(add_fill(0, 4, 0));
  SHOW(add_edge(first, second));
  SHOW(add_edge(first, first));
  SHOW(remove_edge(second, first));
  VALUE(nodes());
  SHOW(add_edge(second, first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  SHOW(remove_edge(second, first));
  SHOW(cudaGraphInstantiate(&runnable, graph, 1024));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddEmptyNode(&node, clone, &first, 1));
  SHOW(cudaGraphNodeFindInClone(&node, first, clone));
  SHOW(add_edge(node, second));
  SHOW(cudaGraphNodeFindInClone(&node, first, graph));
  cudaMemsetParams fill{};
  SHOW(cudaGraphMemsetNodeGetParams(first, &fill));
  SHOW(cudaGraphAddChildGraphNode(&node, graph, &second, 1, clone));
  SHOW(cudaGraphDestroy(clone));
  SHOW(cudaGraphChildGraphNodeGetGraph(node, &clone));
  SHOW(cudaGraphDestroy(clone));
  SHOW(cudaGraphInstantiate(&runnable, graph, 0));
  VALUE(sum_of_launch());
  SHOW(cudaGraphDestroyNode(second));
  VALUE(edges());
  VALUE(sum_of_launch());
  cudaGraphNode_t room[4];
  count = 4;
  SHOW(cudaGraphGetNodes(graph, room, &count));
  VALUE(count);
  SHOW(cudaGraphUpload(runnable, stream));
  SHOW(cudaGraphLaunch(nullptr, stream));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphDestroy(nullptr));

  cudaGraphCreate(&graph, 0);
  SHOW(add_fill(0x10203, 1, 4));
  SHOW(add_fill(0x10203, 2, 2));
  cudaGraphCreate(&graph, 0);
  SHOW(add_fill(0x10203, 4, 2));
  cudaGraphInstantiate(&runnable, graph, 0);
  VALUE(sum_of_launch());
}

/// Captures what a function queues, updates the executable graph with that, and prints the answer.
template <class Queue>
void show_update(const char* text, Queue queue) {
  cudaGraph_t changed = nullptr;
  cudaGraphExecUpdateResultInfo info{};
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  queue();
  cudaStreamEndCapture(stream, &changed);
  const cudaError_t result = cudaGraphExecUpdate(runnable, changed, &info);
  cudaGetLastError();
  std::printf("%s: %s, result %d, sum %d\n", text, cudaGetErrorName(result), info.result, sum_of_launch());
}
#define UPDATE(...) show_update(#__VA_ARGS__, [] { __VA_ARGS__; })

void updating() {
  set_up();
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&first, graph, nullptr, 0, kernel(1));
  cudaGraphAddKernelNode(&second, graph, &first, 1, kernel(2));
  cudaGraphInstantiate(&runnable, graph, 0);
  SHOW(cudaGraphKernelNodeSetParams(first, kernel(10)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, second, kernel(20, 2)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, second, kernel(7, 1, set)));
  VALUE(sum_of_launch());
  SHOW(cudaGraphNodeSetEnabled(runnable, second, 0));
  VALUE(sum_of_launch());
  UPDATE(launch(stream, 3), launch(stream, 4));
  SHOW(cudaGraphNodeSetEnabled(runnable, second, 1));
  VALUE(sum_of_launch());
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, pinned, 4, cudaMemcpyDefault));
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, kernel(1));
  SHOW(cudaGraphExecKernelNodeSetParams(runnable, node, kernel(1)));
  UPDATE(launch(stream, 5), set<<<1, 1, 0, stream>>>(device, 6));
  UPDATE(launch(stream));
  UPDATE(launch(stream), cudaMemsetAsync(device, 0, 4, stream));
  UPDATE(cudaEventRecord(event, stream), cudaStreamWaitEvent(other, event), launch(stream), launch(other),
         cudaEventRecord(event, other), cudaStreamWaitEvent(stream, event));

  cudaGraphCreate(&graph, 0);
  pinned[0] = 11, pinned[1] = 12;
  cudaGraphAddMemcpyNode1D(&first, graph, nullptr, 0, device, pinned, 4, cudaMemcpyDefault);
  cudaGraphInstantiate(&runnable, graph, 0);
  UPDATE(cudaMemcpyAsync(device, pinned + 1, 8, cudaMemcpyDefault, stream));
  UPDATE(cudaMemcpyAsync(device, device + 4, 4, cudaMemcpyDefault, stream));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, device + 4, 4, cudaMemcpyDefault));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(runnable, first, device, pinned, 4, cudaMemcpyDefault));
  VALUE(sum_of_launch());

  // A copy from pageable memory reads its source at each launch.
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNode1D(&first, graph, nullptr, 0, device, pageable + 1, 4, cudaMemcpyDefault);
  cudaGraphInstantiate(&runnable, graph, 0);
  pageable[1] = 21;
  VALUE(sum_of_launch());
  pageable[1] = 22;
  VALUE(sum_of_launch());
}
