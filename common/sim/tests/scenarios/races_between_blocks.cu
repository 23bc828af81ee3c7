/// @file
/// Races between blocks, and the fences, flags and locks that prevent them.
#include "scenario.hpp"

template <bool atomic>
__global__ void add_one(int* total) {
  if (atomic) {
    atomicAdd(total, 1);
  } else if (threadIdx.x == 0) {
    *total += 1;  // blame: plain_sum
  }
}
SCENARIO(plain_sum, "data-race") { add_one<false><<<2, 32>>>(filled(1)); }
SCENARIO(atomic_sum, "pass") { add_one<true><<<2, 32>>>(filled(1)); }

__global__ void clear_then_add(int* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;  // blame: cleared_by_block_zero
  __syncthreads();
  atomicAdd(total, 1);  // blame: cleared_by_block_zero
}
SCENARIO(cleared_by_block_zero, "data-race") { clear_then_add<<<2, 64>>>(filled(1)); }
SCENARIO(cleared_in_the_only_block, "pass") { clear_then_add<<<1, 64>>>(filled(1)); }

__global__ void highest_block_reads(int* data) {
  atomicAdd(data, 1);  // blame: highest_block_is_not_last
  __syncthreads();
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) data[1] = data[0];  // blame: highest_block_is_not_last
}
SCENARIO(highest_block_is_not_last, "data-race") { highest_block_reads<<<3, 96>>>(filled(2)); }

__global__ void add_in_block_scope(int* total) {
  atomicAdd_block(total, 1);  // blame: block_atomics_across_blocks
}
// says: atomic only among the threads of one block
SCENARIO(block_atomics_across_blocks, "data-race") { add_in_block_scope<<<2, 64>>>(filled(1)); }
SCENARIO(block_atomics_in_one_block, "pass") { add_in_block_scope<<<1, 64>>>(filled(1)); }

enum class Fence { none, too_early, block_only, by_writer, after_barrier };

/// Thread 40 writes its block's part, thread 0 takes a ticket, and the last block adds the parts.
template <Fence fence>
__global__ void last_block_sums(int* parts, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  if (fence == Fence::too_early) __threadfence();
  if (threadIdx.x == 40) parts[blockIdx.x] = 1;  // blame: no_fence early_fence block_fence
  if (fence == Fence::block_only) __threadfence_block();
  if (fence == Fence::by_writer && threadIdx.x == 40) __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    if (fence == Fence::after_barrier) __threadfence();
    is_last = atomicAdd(tickets, 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) {
    atomicAdd(total, parts[i]);  // blame: no_fence early_fence block_fence
  }
}

template <Fence fence>
void sum_with() {
  constexpr int blocks = 1000;
  int* total = filled(1);
  last_block_sums<fence><<<blocks, 64>>>(filled(blocks), filled<unsigned>(1), total);
  EXPECT(on_host(total, 1)[0] == blocks);
}
SCENARIO(no_fence, "data-race") { sum_with<Fence::none>(); }
SCENARIO(early_fence, "data-race") { sum_with<Fence::too_early>(); }
// says: this fence is only for its own block
SCENARIO(block_fence, "data-race") { sum_with<Fence::block_only>(); }
SCENARIO(fence_by_writer, "pass") { sum_with<Fence::by_writer>(); }
SCENARIO(fence_after_barrier, "pass") { sum_with<Fence::after_barrier>(); }

template <bool fences>
__global__ void count_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (fences) __threadfence();
  *count += 1;  // blame: lock_without_fences
  if (fences) __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(lock_without_fences, "data-race") { count_under_lock<false><<<3, 1>>>(filled(1), filled(1)); }
SCENARIO(lock_with_fences, "pass") {
  int* count = filled(1);
  count_under_lock<true><<<5, 70>>>(filled(1), count);
  EXPECT(on_host(count, 1)[0] == 350);
}

/// Each block waits for the next one, which has not even started when it begins to.
__global__ void wait_for_next_block(volatile int* ready, int* values) {
  const unsigned next = blockIdx.x + 1;
  while (next < gridDim.x && ready[next] == 0) {  // blame: more_waiters_than_fit
  }
  __threadfence();
  values[blockIdx.x] = next < gridDim.x ? values[next] + 1 : 1;
  __threadfence();
  ready[blockIdx.x] = 1;
}
SCENARIO(chain_of_flags, "pass") {
  int* values = filled(20);
  wait_for_next_block<<<20, 1>>>(filled(20), values);
  EXPECT(on_host(values, 1)[0] == 20);
}
SCENARIO(more_waiters_than_fit, "timeout") { wait_for_next_block<<<5000, 1>>>(filled(5000), filled(5000)); }

__global__ void shift_in_place(int* data) {
  data[blockIdx.x] = data[blockIdx.x + 1];  // blame: neighbour_overwritten
}
SCENARIO(neighbour_overwritten, "data-race") { shift_in_place<<<2, 1>>>(filled(3)); }
SCENARIO(one_launch_after_another, "pass") {
  int* data = filled(3);
  shift_in_place<<<1, 1>>>(data);
  shift_in_place<<<1, 1>>>(data + 1);
}
