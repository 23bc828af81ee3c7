/// @file
/// Linked into a solution, this answers its questions about the GPU as the simulator would. The solution then
/// launches the same grids on a real GPU, so that the counts of the two can be compared.
#include <cuda_runtime_api.h>
#include "sim/device/device_spec.hpp"

using warpschool::sim::turing;

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int /*device*/) {
  switch (attr) {
    case cudaDevAttrMultiProcessorCount: *value = turing.sm_count; break;
    case cudaDevAttrMaxThreadsPerMultiProcessor: *value = turing.threads_per_sm; break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      *value = static_cast<int>(turing.opt_in_shared_bytes());
      break;
    case cudaDevAttrComputeCapabilityMajor: *value = turing.compute_capability / 10; break;
    case cudaDevAttrL2CacheSize: *value = turing.l2_bytes; break;
    case cudaDevAttrClusterLaunch: *value = 0; break;
    default: return cudaErrorNotSupported;  // The solution fails, until the attribute is added here.
  }
  return cudaSuccess;
}

// NOLINTBEGIN(readability-identifier-naming): the parameters have the names that NVIDIA's header gives them.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize,
                                                          size_t dynamicSMemSize) {
  cudaFuncAttributes kernel{};
  const cudaError_t error = cudaFuncGetAttributes(&kernel, func);
  *numBlocks = turing.resident_blocks(blockSize, kernel.sharedSizeBytes + dynamicSMemSize);
  return error;
}
// NOLINTEND(readability-identifier-naming)
