/// @file
/// The host's side of the cluster kernels: the shape of a block and of a cluster, and the launch.
#pragma once

#include <bit>

#include "gpu/ceil_div.hpp"
#include "gpu/check.hpp"
#include "strip.cuh"

/// How a launch covers the matrix: one cluster for each strip, with its blocks one above the other.
struct Tiling {
  dim3 block;  ///< The strip's width, and a block's threads in each column.
  dim3 grid;   ///< The strips, and the blocks of a cluster, which are at most block.y.
  bool fits;   ///< Whether one batch for each thread holds the whole strip.
};

/// The most blocks that a cluster of this kernel may have: 8 from Hopper on, and 1 before.
template <typename Kernel>
unsigned max_cluster_size(Kernel kernel) {
  // What counts is the GPU that the code was compiled for. The one that runs it may be newer.
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion >= 90 ? 8 : 1;
}

/// Chooses the tiling for threads that hold `batch_size` values, in clusters of up to `max_blocks`. A strip
/// has at least `min_width` columns, if the matrix has.
inline Tiling tiling_for(unsigned rows, unsigned cols, unsigned batch_size, unsigned min_width,
                         unsigned max_blocks) {
  using warpschool::ceil_div;
  const unsigned max_width = std::bit_ceil(min(cols, block_size));
  const unsigned max_height = block_size / min(max_width, min_width);
  const unsigned batches = ceil_div(rows, batch_size);
  const unsigned threads = min(batches, max_height * max_blocks);  // In each column.

  // One block for each strip is best, since it waits for no other. But where rows begin in the middle of a
  // sector, two strips share the sector at each edge, and a wide matrix does better with fewer, wider strips.
  const bool is_ragged = cols % 4 != 0 && cols > 2048;
  const bool is_one_block = threads <= (is_ragged ? max_blocks : max_height);

  // Otherwise the cluster is as large as it may be, which makes its blocks short and its strip wide.
  const unsigned height =
      std::bit_ceil(is_one_block ? threads : max(ceil_div(threads, max_blocks), max_blocks));
  const unsigned width = min(max_width, block_size / height);
  return {.block = dim3(width, max(height, 32 / width)),
          .grid = dim3(ceil_div(cols, width), ceil_div(threads, height)),
          .fits = threads == batches};
}

/// Launches a cluster for each strip. `<<<...>>>` has no place for a cluster's size, but an attribute has.
template <typename Kernel, typename... Arguments>
void launch_in_clusters(Kernel kernel, Tiling tiling, Arguments... arguments) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {1, tiling.grid.y, 1};

  cudaLaunchConfig_t config{};
  config.gridDim = tiling.grid;
  config.blockDim = tiling.block;
  config.attrs = &cluster;
  config.numAttrs = tiling.grid.y > 1 ? 1 : 0;
  CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}
