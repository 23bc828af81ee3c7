/// @file
/// Fills a buffer with a kernel. Given any argument, it writes one element too many.
#include "gpu/device_buffer.hpp"

__global__ void fill(int* values, int n) {
  const int i = threadIdx.x;
  if (i < n) values[i] = i;
}

int main(int argc, char** /*argv*/) {
  warpschool::DeviceBuffer<int> values(10);
  fill<<<1, 32>>>(values.data(), argc > 1 ? 11 : 10);
  int copy[10];
  values.copy_to_host(copy, 10);
  return copy[9] == 9 ? 0 : 1;
}
