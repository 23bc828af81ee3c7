// expect: bad-pointer
/// @file
/// `free` belongs to the host's allocator, which looks for its own records just before the pointer. Device
/// memory goes back with `cudaFree`.
#include <cstdlib>

__global__ void double_each(float* values, int n) {
  if (const int i = blockIdx.x * 256 + threadIdx.x; i < n) values[i] *= 2.0f;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = nullptr;
  cudaMalloc(&values, n * sizeof(float));
  cudaMemcpy(values, host_input, n * sizeof(float), cudaMemcpyHostToDevice);
  double_each<<<(n - 1) / 256 + 1, 256>>>(values, n);
  cudaMemcpy(host_output, values, n * sizeof(float), cudaMemcpyDeviceToHost);
  free(values);  // <- here
}
