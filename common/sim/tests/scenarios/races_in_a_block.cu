/// @file
/// Races between the threads of one block, each beside a twin that is ordered.
#include "scenario.hpp"

constexpr unsigned whole_warp = 0xffffffff;

template <bool waits>
__global__ void reverse(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = data[threadIdx.x];  // blame: read_after_write
  if (waits) __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];  // blame: read_after_write
}
SCENARIO(read_after_write, "data-race") { reverse<false><<<1, 64>>>(filled(64)); }
SCENARIO(barrier_between, "pass") { reverse<true><<<1, 64>>>(filled(64)); }

template <bool waits>
__global__ void reuse_tile(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.x] = tile[0];  // blame: write_after_read
  if (waits) __syncthreads();
  tile[threadIdx.x] = 2;  // blame: write_after_read
  __syncthreads();
  data[threadIdx.x] += tile[1];
}
SCENARIO(write_after_read, "data-race") { reuse_tile<false><<<1, 64>>>(filled(64)); }
SCENARIO(barrier_before_reuse, "pass") { reuse_tile<true><<<1, 64>>>(filled(64)); }

// The last reader is also the writer, so a checker that remembers only one reader would miss this.
__global__ void all_read_last_writes(int* data) {
  data[threadIdx.x + 1] = data[0];                 // blame: earlier_reader
  if (threadIdx.x == blockDim.x - 1) data[0] = 1;  // blame: earlier_reader
}
SCENARIO(earlier_reader, "data-race") { all_read_last_writes<<<1, 96>>>(filled(97)); }

__global__ void write_slot(int* data, int lanes_per_slot) {
  data[threadIdx.x / lanes_per_slot] = threadIdx.x;  // blame: two_lanes_one_store
}
SCENARIO(two_lanes_one_store, "data-race") { write_slot<<<1, 32>>>(filled(32), 2); }
SCENARIO(a_slot_for_each_lane, "pass") { write_slot<<<1, 32>>>(filled(32), 1); }

template <bool waits>
__global__ void last_warp(int* data) {
  __shared__ volatile int sums[64];
  const int t = threadIdx.x;
  sums[t] = 1;
  sums[t + 32] = 1;
  __syncthreads();
  for (int stride = 16; stride > 0; stride /= 2) {
    const int other = sums[t + stride];  // blame: lockstep
    if (waits) __syncwarp();
    sums[t] = sums[t] + other;  // blame: lockstep
    if (waits) __syncwarp();
  }
  data[t] = sums[0];
}
SCENARIO(lockstep, "data-race") { last_warp<false><<<1, 32>>>(filled(32)); }
SCENARIO(syncwarp_between, "pass") { last_warp<true><<<1, 32>>>(filled(32)); }

__global__ void swap_in_halves(int* data, int partner_bit) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1;  // blame: partner_in_other_half
  __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
  data[threadIdx.x] = tile[threadIdx.x ^ partner_bit];  // blame: partner_in_other_half
}
SCENARIO(partner_in_other_half, "data-race") { swap_in_halves<<<1, 32>>>(filled(32), 16); }
SCENARIO(partner_in_own_half, "pass") { swap_in_halves<<<1, 32>>>(filled(32), 8); }

__global__ void pass_along(int* data) {
  if (threadIdx.x == 0) data[0] = 1;
  if (threadIdx.x <= 1) __syncwarp(0b011);
  if (threadIdx.x >= 1) __syncwarp(0b110);
  if (threadIdx.x == 2) data[1] = data[0];
}
SCENARIO(chain_of_syncwarps, "pass") { pass_along<<<1, 3>>>(filled(2)); }

__global__ void syncwarp_across_warps(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 1;  // blame: syncwarp_is_no_barrier
  __syncwarp();
  data[threadIdx.x] = tile[threadIdx.x ^ 32];  // blame: syncwarp_is_no_barrier
}
SCENARIO(syncwarp_is_no_barrier, "data-race") { syncwarp_across_warps<<<1, 64>>>(filled(64)); }

__global__ void shuffle_as_barrier(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = 1;  // blame: shuffle_orders_no_memory
  const int other = __shfl_xor_sync(whole_warp, threadIdx.x, 1);
  data[threadIdx.x] = tile[other];  // blame: shuffle_orders_no_memory
}
SCENARIO(shuffle_orders_no_memory, "data-race") { shuffle_as_barrier<<<1, 32>>>(filled(32)); }

template <bool waits>
__global__ void count_threads(int* data) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);  // blame: plain_read_of_atomic
  if (waits) __syncthreads();
  if (threadIdx.x == blockDim.x - 1) data[0] = count;  // blame: plain_read_of_atomic
}
SCENARIO(plain_read_of_atomic, "data-race") { count_threads<false><<<1, 64>>>(filled(1)); }
SCENARIO(atomics_then_barrier, "pass") { count_threads<true><<<1, 64>>>(filled(1)); }

__global__ void write_bytes(int* words, int* seen, bool reads_word) {
  reinterpret_cast<char*>(words)[threadIdx.x] = 1;             // blame: byte_against_word
  if (reads_word) seen[threadIdx.x] = words[threadIdx.x / 4];  // blame: byte_against_word
}
SCENARIO(neighbouring_bytes, "pass") { write_bytes<<<1, 64>>>(filled(16), filled(64), false); }
SCENARIO(byte_against_word, "data-race") { write_bytes<<<1, 64>>>(filled(16), filled(64), true); }

__global__ void vector_and_scalar(int4* vectors, int* seen) {
  if (threadIdx.x == 0) vectors[0] = {1, 2, 3, 4};  // blame: last_part_of_vector
  if (threadIdx.x == 1) *seen = vectors[0].w;       // blame: last_part_of_vector
}
SCENARIO(last_part_of_vector, "data-race") { vector_and_scalar<<<1, 2>>>(filled<int4>(1), filled(1)); }

__global__ void hand_over_in_shared(int* data) {
  __shared__ int value;
  __shared__ int ready;
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    while (atomicAdd(&ready, 0) == 0) {
    }
    __threadfence_block();
    data[blockIdx.x] = value;
  } else if (threadIdx.x == 32) {
    value = 7;
    __threadfence_block();
    atomicExch(&ready, 1);
  }
}
SCENARIO(flag_with_block_fence, "pass") {
  int* data = filled(3);
  hand_over_in_shared<<<3, 64>>>(data);
  EXPECT(on_host(data, 3) == std::vector{7, 7, 7});
}
