// expect: pass
/// @file
/// Keeps a graph for each set of arguments that it has seen. None is destroyed, but each is used again, so
/// this is a cache and no leak.
#include <map>
#include <tuple>

__global__ void double_each(const float* input, float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = 2.0f * input[i];
}

/// The kernel reads and writes the pinned arrays themselves, so the graph is that one launch.
cudaGraphExec_t capture(const float* host_input, float* host_output, int n) {
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  double_each<<<(n + 255) / 256, 256, 0, cudaStreamPerThread>>>(host_input, host_output, n);
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  return executable;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  static std::map<std::tuple<const float*, float*, int>, cudaGraphExec_t> graphs;
  cudaGraphExec_t& executable = graphs[{host_input, host_output, n}];
  if (executable == nullptr) executable = capture(host_input, host_output, n);
  cudaGraphLaunch(executable, nullptr);
}
