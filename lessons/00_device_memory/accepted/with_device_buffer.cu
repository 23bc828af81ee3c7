// expect: pass
/// @file
/// The same five steps with a DeviceBuffer, which counts in elements, checks each call and frees itself.
#include "gpu/ceil_div.hpp"
#include "gpu/device_buffer.hpp"

__global__ void double_each(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 2.0f;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  warpschool::DeviceBuffer<float> values(n);
  values.copy_from_host(host_input, n);
  double_each<<<warpschool::ceil_div(n, 256), 256>>>(values.data(), n);
  CUDA_CHECK(cudaGetLastError());
  values.copy_to_host(host_output, n);
}
