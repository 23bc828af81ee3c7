// expect: unwritten-output
/// @file
/// Waiting for the kernel moves no data. The results are right, but they are freed without leaving the GPU.
#include "gpu/device_buffer.hpp"

__global__ void double_each(float* values, int n) {
  if (const int i = blockIdx.x * 256 + threadIdx.x; i < n) values[i] *= 2.0f;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  warpschool::DeviceBuffer<float> values(n);
  values.copy_from_host(host_input, n);
  double_each<<<(n - 1) / 256 + 1, 256>>>(values.data(), n);
  cudaDeviceSynchronize();
}
