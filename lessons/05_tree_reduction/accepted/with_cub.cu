// expect: pass
/// @file
/// What to write at work: CUB, which comes with the toolkit, has a tuned reduction for every GPU.
#include <cub/device/device_reduce.cuh>

#include "gpu/device_buffer.hpp"

extern "C" void solve(const float* input, float* output, int n) {
  size_t bytes = 0;  // Given no scratch memory, CUB only says how much it needs.
  CUDA_CHECK(cub::DeviceReduce::Sum(nullptr, bytes, input, output, n));
  warpschool::DeviceBuffer<char> scratch(bytes);
  CUDA_CHECK(cub::DeviceReduce::Sum(scratch.data(), bytes, input, output, n));
  CUDA_CHECK(cudaDeviceSynchronize());  // The kernels must be done with scratch before it is freed.
}
