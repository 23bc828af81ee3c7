/// @file
/// The limits of a card that is not the default, and large shared memory.
#include "sim/tests/scenarios/scenario.hpp"

constexpr int most_shared_bytes = 227 << 10;

__global__ void use_last_word(int* output, int bytes) {
  extern __shared__ int words[];
  const int last = bytes / 4 - 1;
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  if (threadIdx.x == 0) words[last] = __CUDA_ARCH__;
#endif
  __syncthreads();
  output[threadIdx.x] = words[last];
}

cudaError_t opt_in(int bytes) {
  constexpr auto attribute = cudaFuncAttributeMaxDynamicSharedMemorySize;
  return cudaFuncSetAttribute(use_last_word, attribute, bytes);  // blame: opts_in_to_too_much
}

int* launch(int bytes) {
  int* output = unwritten(64);
  use_last_word<<<1, 64, bytes>>>(output, bytes);  // blame: does_not_opt_in
  return output;
}

int blocks_per_sm(int threads, int bytes) {
  int blocks = 0;
  EXPECT(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_last_word, threads, bytes) ==
         cudaSuccess);
  return blocks;
}

SCENARIO(opts_in, "pass") {
  EXPECT(opt_in(most_shared_bytes) == cudaSuccess);
  EXPECT(on_host(launch(most_shared_bytes), 64)[63] == 900);
}

SCENARIO(does_not_opt_in, "invalid-launch") { launch(64 << 10); }

// says: 227 KiB
SCENARIO(opts_in_to_too_much, "api-error") { opt_in(most_shared_bytes + 1); }

SCENARIO(has_the_limits_of_an_h100, "pass") {
  cudaDeviceProp card;
  EXPECT(cudaGetDeviceProperties(&card, 0) == cudaSuccess);
  EXPECT(card.major == 9 && card.minor == 0 && card.multiProcessorCount == 132 && card.clusterLaunch == 1);
  EXPECT(card.sharedMemPerBlockOptin == most_shared_bytes);
  EXPECT(blocks_per_sm(32, 0) == 32 && blocks_per_sm(256, 0) == 8);
  EXPECT(blocks_per_sm(32, 37 << 10) == 6 && blocks_per_sm(32, (37 << 10) + 1) == 5);
}

/// A launch of blocks that each fill an SM's shared memory, in clusters of this size.
struct ClusterLaunch {
  cudaLaunchAttribute size{.id = cudaLaunchAttributeClusterDimension};
  cudaLaunchConfig_t config{
      .gridDim = 48, .blockDim = 64, .dynamicSmemBytes = most_shared_bytes, .attrs = &size, .numAttrs = 1};

  explicit ClusterLaunch(unsigned blocks) {
    size.val.clusterDim = {blocks, 1, 1};
    EXPECT(opt_in(most_shared_bytes) == cudaSuccess);
  }
};

int active_clusters(unsigned blocks) {
  const ClusterLaunch wanted(blocks);
  int count = 0;
  cudaOccupancyMaxActiveClusters(&count, use_last_word, &wanted.config);  // blame: cluster_too_large
  return count;
}

// The figures are an H200's, whose chip is the H100's.
SCENARIO(occupancy_of_clusters, "pass") {
  EXPECT(active_clusters(2) == 66 && active_clusters(3) == 39 && active_clusters(4) == 30);
  EXPECT(active_clusters(6) == 17 && active_clusters(8) == 15);
  int size = 0;
  const ClusterLaunch wanted(2);
  EXPECT(cudaOccupancyMaxPotentialClusterSize(&size, use_last_word, &wanted.config) == cudaSuccess);
  EXPECT(size == 8);
}

// says: must have 1 to 8
SCENARIO(cluster_too_large, "api-error") { active_clusters(16); }

SCENARIO(available_shared_memory, "pass") {
  size_t bytes = 0;
  EXPECT(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, use_last_word, 5, 64) == cudaSuccess);
  EXPECT(bytes == 46592);
}
