/// @file
/// Cooperative groups and libcu++'s atomics must give the right results and draw no finding.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "scenario.hpp"

namespace cg = cooperative_groups;

template <int size>
__global__ void sum_tiles(int* sums, int* prefixes) {
  __shared__ cg::block_tile_memory<128> scratch;
  const auto tile = cg::tiled_partition<size>(cg::this_thread_block(scratch));
  sums[threadIdx.x] = cg::reduce(tile, static_cast<int>(threadIdx.x), cg::plus<int>());
  prefixes[threadIdx.x] = cg::inclusive_scan(tile, 1);
}

template <int size>
void check_tiles() {
  int* sums = unwritten(128);
  int* prefixes = unwritten(128);
  sum_tiles<size><<<1, 128>>>(sums, prefixes);
  for (int i = 0; i < 128; ++i) {
    EXPECT(on_host(sums, 128)[i] == i / size * size * size + size * (size - 1) / 2);
    EXPECT(on_host(prefixes, 128)[i] == i % size + 1);
  }
}
SCENARIO(tiles_of_8, "pass") { check_tiles<8>(); }
SCENARIO(tiles_of_32, "pass") { check_tiles<32>(); }
SCENARIO(tiles_of_64, "pass") { check_tiles<64>(); }
SCENARIO(tiles_of_128, "pass") { check_tiles<128>(); }

__global__ void keep_odd(int* kept, int* count) {
  if (threadIdx.x % 2 == 0) return;
  const cg::coalesced_group active = cg::coalesced_threads();
  const int start = active.thread_rank() == 0 ? atomicAdd(count, static_cast<int>(active.size())) : 0;
  kept[active.shfl(start, 0) + active.thread_rank()] = 1;
}
SCENARIO(coalesced_threads, "pass") {
  int* kept = unwritten(50);
  keep_odd<<<1, 100>>>(kept, filled(1));
  EXPECT(on_host(kept, 50) == std::vector(50, 1));
}

/// In each round every thread takes the value of the thread one block on.
__global__ void rotate(int* data, bool waits_twice) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; ++round) {
    const int value = data[(grid.thread_rank() + blockDim.x) % grid.size()];  // blame: one_grid_sync_too_few
    grid.sync();                           // blame: grid_sync_in_plain_launch
    data[grid.thread_rank()] = value + 1;  // blame: one_grid_sync_too_few
    if (waits_twice) grid.sync();
  }
}

int* rotate_in(unsigned blocks, bool waits_twice) {
  int* data = filled(blocks * 64);
  void* arguments[] = {&data, &waits_twice};
  cudaLaunchCooperativeKernel(rotate, blocks, 64, arguments);  // blame: grid_too_large
  return data;
}
SCENARIO(grid_sync, "pass") { EXPECT(on_host(rotate_in(30, true), 30 * 64) == std::vector(30 * 64, 3)); }
SCENARIO(one_grid_sync_too_few, "data-race") { rotate_in(2, false); }
SCENARIO(grid_too_large, "invalid-launch") { rotate_in(10000, true); }
SCENARIO(grid_sync_in_plain_launch, "crash") { rotate<<<2, 64>>>(filled(128), true); }

template <cuda::memory_order store_order>
__global__ void pass_message(int* flag, int* message) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 1) {
    message[0] = 42;  // blame: relaxed_flag
    ready.store(1, store_order);
  } else {
    while (ready.load(cuda::memory_order_acquire) == 0) {
    }
    message[1] = message[0];  // blame: relaxed_flag
  }
}
SCENARIO(released_flag, "pass") {
  int* message = filled(2);
  pass_message<cuda::memory_order_release><<<2, 1>>>(filled(1), message);
  EXPECT(on_host(message, 2)[1] == 42);
}
SCENARIO(relaxed_flag, "data-race") {
  pass_message<cuda::memory_order_relaxed><<<2, 1>>>(filled(1), filled(2));
}
