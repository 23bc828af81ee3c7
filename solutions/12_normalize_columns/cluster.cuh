/// @file
/// Eight blocks that hold one column between them. Step 4 brings it in, and the last step keeps it.
#pragma once

#include "gpu/check.hpp"
#include "on_chip.cuh"

#if __CUDA_ARCH__ >= 900
#include <cooperative_groups.h>
#endif

constexpr unsigned cluster_size = 8;  ///< The most blocks that every GPU with clusters allows in one.

/// Does one column in each cluster, and `part_length` elements in each block. Before Hopper it is empty.
__global__ void __launch_bounds__(largest_team)
#if __CUDA_ARCH__ >= 900
    __cluster_dims__(cluster_size)
#endif
        normalize_in_cluster(const float* input, float* output, unsigned rows, unsigned part_length) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  cluster.barrier_arrive();

  const unsigned part = cluster.block_rank();
  const Span column{blockIdx.x / cluster_size * rows, rows};
  Slice<most_quads> slice(input, column.part(part * part_length, part_length));
  const Summary block = join_team(slice.exponentiate());

  __shared__ Summary of_block[cluster_size];
  cluster.barrier_wait();  // Only a block that has started has shared memory to write to.
  if (threadIdx.x < cluster_size) *cluster.map_shared_rank(&of_block[part], threadIdx.x) = block;
  cluster.sync();  // Each block now reads what all the others have sent it.
  slice.store(output, join_lanes(of_block[threadIdx.x % cluster_size], cluster_size));
#endif
}

/// Runs that kernel if it exists and a cluster holds a column, and returns whether so.
inline bool try_in_cluster(const float* input, float* output, unsigned rows, unsigned cols) {
  static const bool exists = [] {
    // What counts is the GPU that it was compiled for, not the one that runs it.
    cudaFuncAttributes compiled{};
    CUDA_CHECK(cudaFuncGetAttributes(&compiled, normalize_in_cluster));
    return compiled.ptxVersion >= 90;
  }();
  const unsigned part_length = warpschool::ceil_div(rows, cluster_size * 32) * 32;  // Whole sectors.
  const unsigned team = max(team_for(part_length, most_quads), 32);
  if (!exists || team > largest_team) return false;
  normalize_in_cluster<<<cols * cluster_size, team>>>(input, output, rows, part_length);
  return true;
}
