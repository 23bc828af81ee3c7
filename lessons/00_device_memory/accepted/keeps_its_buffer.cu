// expect: pass
/// @file
/// Keeps its device memory from call to call, and replaces it only when it is too small. That is no leak: the
/// amount in use stops growing.
#include "gpu/device_buffer.hpp"

__global__ void double_each(float* values, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    values[i] += values[i];
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  static warpschool::DeviceBuffer<float> kept;
  if (kept.size() < static_cast<size_t>(n)) kept = warpschool::DeviceBuffer<float>(n);
  kept.copy_from_host(host_input, n);
  double_each<<<64, 256>>>(kept.data(), n);
  kept.copy_to_host(host_output, n);
}
