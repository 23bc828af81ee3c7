// expect: leak
/// @file
/// The graph is captured again whenever an argument changes, and its handle overwrites the old one's. A
/// caller that takes turns between two arrays leaks a graph in each call.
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
  cudaGraphInstantiate(&executable, graph);  // <- here
  cudaGraphDestroy(graph);
  return executable;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  static cudaGraphExec_t executable = nullptr;
  static std::tuple<const float*, float*, int> captured;
  if (const std::tuple arguments(host_input, host_output, n); arguments != captured) {
    executable = capture(host_input, host_output, n);
    captured = arguments;
  }
  cudaGraphLaunch(executable, nullptr);
}
