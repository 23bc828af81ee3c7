/// @file
/// How many blocks it takes to fill the GPU.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/check.hpp"

namespace warpschool {

/// One fact about the current GPU, such as cudaDevAttrMultiProcessorCount.
inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// How many blocks of a kernel the current GPU runs at once, given the registers and the shared memory that
/// each takes. The answer never changes, so ask once and keep it.
template <typename... Parameters>
int resident_blocks(void (*kernel)(Parameters...), int block_size) {
  int on_each = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, reinterpret_cast<const void*>(kernel),
                                                           block_size, 0));
  return on_each * device_attribute(cudaDevAttrMultiProcessorCount);
}

}  // namespace warpschool
