/// @file
/// What all the scenes of graphs.cu start from.
#pragma once

#include "transcript.hpp"

constexpr size_t bytes = 1024;
int pageable[bytes];
int *device, *pinned, *managed;
void* memory;
cudaStream_t stream, other, non_blocking;
cudaEvent_t event, earlier;
cudaGraph_t graph;
cudaGraphExec_t runnable;
cudaGraphNode_t first, second, node;
cudaStreamCaptureStatus status;
size_t count;

__global__ void add(int* total, int amount) { atomicAdd(total, amount); }
__global__ void set(int* total, int value) { *total = value; }
void on_host(void* /*data*/) {}
void callback(cudaStream_t /*stream*/, cudaError_t /*status*/, void* /*data*/) {}

void set_up() {
  cudaMalloc(&device, bytes);
  cudaMemset(device, 0, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  cudaStreamCreateWithFlags(&non_blocking, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&earlier);
  add<<<1, 1>>>(device, 0);
  set<<<1, 1>>>(device, 0);
  cudaEventRecord(earlier, other);
  cudaDeviceSynchronize();
}

cudaError_t launch(cudaStream_t in, int amount = 1, int threads = 1) {
  add<<<1, threads, 0, in>>>(device, amount);
  return cudaGetLastError();
}

/// What a launch of the executable graph adds to device[0].
int sum_of_launch() {
  cudaMemset(device, 0, sizeof(int));
  if (const cudaError_t error = cudaGraphLaunch(runnable, stream)) return -error;
  cudaMemcpy(pageable, device, sizeof(int), cudaMemcpyDeviceToHost);
  return pageable[0];
}

// CUDA 13 gave these calls a parameter for the edges' data.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#else
#define NO_EDGE_DATA
#endif
cudaError_t add_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphAddDependencies(graph, &from, &to, NO_EDGE_DATA 1);
}
cudaError_t remove_edge(cudaGraphNode_t from, cudaGraphNode_t to) {
  return cudaGraphRemoveDependencies(graph, &from, &to, NO_EDGE_DATA 1);
}
size_t edges() { return cudaGraphGetEdges(graph, nullptr, nullptr, NO_EDGE_DATA & count), count; }
size_t nodes() { return cudaGraphGetNodes(graph, nullptr, &count), count; }
size_t roots() { return cudaGraphGetRootNodes(graph, nullptr, &count), count; }
int status_of(cudaStream_t which) { return cudaStreamIsCapturing(which, &status), status; }
