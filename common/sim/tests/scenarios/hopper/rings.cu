/// @file
/// A producer and its consumers, which hand a slot to each other through the mbarriers `full` and `empty`.
#include "bulk.cuh"

constexpr int consumers = 32;  // One warp. The producer is the thread after them.

enum class Slip { none, no_barrier_after_init, no_wait_for_room, last_step_not_released };

/// A ring with one slot.
struct Ring {
  alignas(16) int slot[consumers];
  uint64_t full;
  uint64_t empty;
};

// clang-format off
/// Sums the rows of each tile in turn, as a persistent kernel does.
__global__ void sum_tiles(const int* in, int* out, int tiles, int steps, Slip slip) {
  extern __shared__ int4 memory[];
  Ring& ring = *reinterpret_cast<Ring*>(memory);
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&ring.full, 1);  // blame: ring_used_before_barrier
    ptx::mbarrier_init(&ring.empty, consumers);  // blame: last_slot_not_released
    ptx::fence_proxy_async();
  }
  if (slip != Slip::no_barrier_after_init) __syncthreads();
  if (threadIdx.x == consumers) {
    for (int n = 0; n < tiles * steps; ++n) {
      if (slip != Slip::no_wait_for_room) WAIT(&ring.empty, (n + 1) % 2);  // blame: last_slot_not_released
      EXPECT_BYTES(&ring.full, sizeof ring.slot);
      ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, ring.slot, in + n * consumers, sizeof ring.slot, &ring.full);  // blame: slot_filled_twice
    }
    return;
  }
  for (int n = 0; n < tiles * steps; ++n) {
    WAIT(&ring.full, n % 2);  // blame: ring_used_before_barrier last_slot_not_released
    out[n / steps * consumers + threadIdx.x] += ring.slot[threadIdx.x];
    if (slip != Slip::last_step_not_released || n % steps + 1 < steps) ptx::mbarrier_arrive(&ring.empty);
  }
}
// clang-format on

int* sums_of(int tiles, int steps, Slip slip) {
  int* out = filled(tiles * consumers);
  sum_tiles<<<1, consumers + 1, sizeof(Ring)>>>(filled(tiles * steps * consumers, 3), out, tiles, steps,
                                                slip);
  return out;
}
SCENARIO(every_slot_released, "pass") {
  EXPECT(on_host(sums_of(2, 3, Slip::none), 2 * consumers) == std::vector(2 * consumers, 9));
}
SCENARIO(one_tile_needs_no_last_release, "pass") {
  EXPECT(on_host(sums_of(1, 3, Slip::last_step_not_released), 1)[0] == 9);
}
// says: the mbarrier at byte 136 of dynamic shared memory can never complete
// says: meanwhile thread 0 of block 0 waits for the mbarrier at byte 128
// says: that of its last step too
SCENARIO(last_slot_not_released, "timeout") { sums_of(2, 3, Slip::last_step_not_released); }
// says: byte 128 of dynamic shared memory
SCENARIO(ring_used_before_barrier, "data-race") { sums_of(1, 1, Slip::no_barrier_after_init); }
// says: until its readers have released it
SCENARIO(slot_filled_twice, "data-race") { sums_of(1, 2, Slip::no_wait_for_room); }

/// Two warps take turns. Each wait is short, no state comes twice, and they never meet at a barrier.
__global__ void take_turns(unsigned rounds, unsigned stride) {
  __shared__ uint64_t turns[2];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x < 2) ptx::mbarrier_init(&turns[threadIdx.x], 32);
  __syncthreads();
  for (unsigned round = 0, n = 0; round < rounds; round += stride, ++n) {
    WAIT(&turns[warp], (n + 1 - warp) % 2);  // blame: endless_pipeline
    ptx::mbarrier_arrive(&turns[1 - warp]);
  }
}
SCENARIO(pipeline_ends, "pass") { take_turns<<<1, 64>>>(100, 1); }
// says: budget is spent
SCENARIO(endless_pipeline, "timeout") {
  setenv("WARPSIM_BUDGET", "100000", 1);  // Mbarriers are slow to simulate.
  take_turns<<<1, 64>>>(100, 0);
}
