/// @file
/// Asynchronous copies and clusters as libcu++ and cooperative groups wrap them.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include <cuda/barrier>
#include <cuda/pipeline>
#include <numeric>

#include "sim/tests/scenarios/scenario.hpp"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr int threads = 64;
constexpr int tiles = 5;
constexpr int blocks = 4;

/// Each kernel sums, over the tiles, the element of its thread's mirror image.
void expect_sums(void (*kernel)(const int*, int*, bool), bool waits = true) {
  std::vector<int> values(tiles * threads);
  std::iota(values.begin(), values.end(), 0);
  int* output = unwritten(blocks * threads);
  kernel<<<blocks, threads>>>(on_device(values), output, waits);
  const std::vector<int> sums = on_host(output, blocks * threads);
  for (int i = 0; waits && i < blocks * threads; ++i)
    EXPECT(sums[i] == tiles * (threads - 1 - i % threads) + threads * tiles * (tiles - 1) / 2);
}

__global__ void by_group(const int* input, int* output, bool waits) {
  __shared__ alignas(16) int tile[threads];
  const cg::thread_block block = cg::this_thread_block();
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    cg::memcpy_async(block, tile, input + i * threads, sizeof tile);  // blame: group_does_not_wait
    waits ? cg::wait(block) : block.sync();
    sum += tile[threads - 1 - threadIdx.x];  // blame: group_does_not_wait
    block.sync();
  }
  output[blockIdx.x * threads + threadIdx.x] = sum;
}

SCENARIO(group_copies, "pass") { expect_sums(by_group); }
SCENARIO(group_does_not_wait, "data-race") { expect_sums(by_group, false); }

// clang-format off
__global__ void by_pipeline(const int* input, int* output, bool waits) {
  __shared__ alignas(16) int stages[2][threads];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const cg::thread_block block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int i = 0, next = 0; i < tiles; ++i) {
    for (; next < tiles && next < i + 2; ++next) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[next % 2], input + next * threads, sizeof stages[0], pipeline);  // blame: pipeline_read_early
      pipeline.producer_commit();
    }
    if (waits) pipeline.consumer_wait();
    sum += stages[i % 2][threads - 1 - threadIdx.x];  // blame: pipeline_read_early
    if (!waits) pipeline.consumer_wait();
    pipeline.consumer_release();
  }
  output[blockIdx.x * threads + threadIdx.x] = sum;
}
// clang-format on

SCENARIO(pipeline, "pass") { expect_sums(by_pipeline); }
SCENARIO(pipeline_read_early, "data-race") { expect_sums(by_pipeline, false); }

__global__ void by_own_pipeline(const int* input, int* output, bool /*waits*/) {
  __shared__ int stages[tiles][threads];
  const int t = threadIdx.x;
  auto pipeline = cuda::make_pipeline();
  for (int i = 0; i < tiles; ++i) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&stages[i][t], input + i * threads + threads - 1 - t, sizeof(int), pipeline);
    pipeline.producer_commit();
  }
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    pipeline.consumer_wait();
    sum += stages[i][t];
    pipeline.consumer_release();
  }
  output[blockIdx.x * threads + t] = sum;
}

SCENARIO(pipeline_of_one_thread, "pass") { expect_sums(by_own_pipeline); }

// clang-format off
/// With this alignment libcu++ makes a bulk copy.
__global__ void by_barrier(const int* input, int* output, bool waits) {
  __shared__ alignas(16) int tile[threads];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const cg::thread_block block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, threads);
  block.sync();
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    cuda::memcpy_async(block, tile, input + i * threads, cuda::aligned_size_t<16>(sizeof tile), barrier);  // blame: barrier_skipped
    waits ? barrier.arrive_and_wait() : block.sync();
    sum += tile[threads - 1 - threadIdx.x];  // blame: barrier_skipped
    barrier.arrive_and_wait();
  }
  output[blockIdx.x * threads + threadIdx.x] = sum;
}
// clang-format on

SCENARIO(barrier, "pass") { expect_sums(by_barrier); }
SCENARIO(barrier_skipped, "data-race") { expect_sums(by_barrier, false); }

/// The blocks share the tiles out, and add them up in the first one's shared memory.
__global__ void __cluster_dims__(blocks) by_cluster(const int* input, int* output, bool waits) {
  __shared__ int sums[threads];
  cg::cluster_group cluster = cg::this_cluster();
  const int t = threadIdx.x;
  int* totals = cluster.map_shared_rank(sums, 0);
  sums[t] = 0;
  cluster.sync();
  for (int i = cluster.block_rank(); i < tiles; i += cluster.num_blocks())
    atomicAdd(&totals[t], input[i * threads + t]);  // blame: cluster_read_early
  if (waits) cluster.sync();
  output[cluster.thread_rank()] = totals[threads - 1 - t];  // blame: cluster_read_early
  cluster.sync();
}

SCENARIO(cluster, "pass") { expect_sums(by_cluster); }
SCENARIO(cluster_read_early, "data-race") { expect_sums(by_cluster, false); }
