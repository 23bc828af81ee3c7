/// @file
/// Barriers and warp masks: which threads must arrive, and where lanes meet again.
#include "scenario.hpp"

constexpr unsigned whole_warp = 0xffffffff;

__global__ void barrier_in_each_branch(int* out, unsigned split) {
  if (threadIdx.x < split) {
    out[threadIdx.x] = 1;
    __syncthreads();  // blame: split_between_warps split_inside_a_warp
    out[threadIdx.x] *= 3;
  } else {
    __syncthreads();  // blame: split_between_warps split_inside_a_warp
    atomicAdd(&out[threadIdx.x], 2);
  }
}
SCENARIO(split_between_warps, "barrier-divergence") { barrier_in_each_branch<<<1, 64>>>(filled(64), 32); }
SCENARIO(split_inside_a_warp, "barrier-divergence") { barrier_in_each_branch<<<1, 32>>>(filled(64), 5); }
SCENARIO(whole_block_takes_one_branch, "pass") { barrier_in_each_branch<<<1, 64>>>(filled(64), 64); }

__device__ __noinline__ void wait_for_block() {
  __syncthreads();  // blame: one_barrier_two_calls
}
__global__ void helper_in_each_branch(int* out, unsigned split) {
  if (threadIdx.x < split) {
    wait_for_block();
    out[threadIdx.x] = 1;
  } else {
    atomicAdd(&out[threadIdx.x], 2);
    wait_for_block();
  }
}
SCENARIO(one_barrier_two_calls, "barrier-divergence") { helper_in_each_branch<<<1, 64>>>(filled(64), 32); }
SCENARIO(one_barrier_one_call, "pass") { helper_in_each_branch<<<1, 64>>>(filled(64), 0); }

__global__ void count_survivors(int* out, unsigned n) {
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = __syncthreads_count(threadIdx.x % 2 == 0);
}
SCENARIO(exited_threads_have_arrived, "pass") {
  int* out = filled(64);
  count_survivors<<<1, 64>>>(out, 37);
  EXPECT(on_host(out, 1)[0] == 19);
}

__global__ void low_half_shuffles(int* out, unsigned mask, int source) {
  int value = threadIdx.x;
  if (threadIdx.x < 16) {
    value = __shfl_sync(mask, value, source);  // blame: not_in_mask lane_at_barrier source_unnamed
  }
  __syncthreads();  // blame: lane_at_barrier
  out[threadIdx.x] = value;
}
int shuffle_low_half(unsigned mask, int source) {
  int* out = unwritten(32);
  low_half_shuffles<<<1, 32>>>(out, mask, source);
  return cudaDeviceSynchronize() == cudaSuccess ? on_host(out, 32)[0] : -1;
}
SCENARIO(exact_mask, "pass") { EXPECT(shuffle_low_half(0xffff, 3) == 3); }
SCENARIO(not_in_mask, "warp-mask") { shuffle_low_half(0xfffe, 3); }
SCENARIO(lane_at_barrier, "warp-mask") { shuffle_low_half(whole_warp, 3); }
SCENARIO(source_unnamed, "warp-mask") { shuffle_low_half(0xffff, 20); }

__global__ void sum_of_lanes(int* out, unsigned n, bool discards) {
  if (threadIdx.x >= n) return;
  int sum = 1;
  for (unsigned delta = 16; delta > 0; delta /= 2) {
    const int other = __shfl_down_sync(whole_warp, sum, delta);  // blame: source_has_exited
    if (!discards || threadIdx.x + delta < n) sum += other;
  }
  if (threadIdx.x == 0) *out = sum;
}
int sum_lanes(unsigned n, bool discards) {
  int* out = unwritten(1);
  sum_of_lanes<<<1, 32>>>(out, n, discards);
  return on_host(out, 1)[0];
}
SCENARIO(source_has_exited, "warp-mask") { sum_lanes(20, false); }
SCENARIO(absent_values_discarded, "pass") { EXPECT(sum_lanes(20, true) == 20); }

__global__ void shuffle_across_branches(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __shfl_xor_sync(whole_warp, 10, 1);
  } else {
    atomicAdd(&out[threadIdx.x], __shfl_xor_sync(whole_warp, 20, 1));
  }
}
SCENARIO(lanes_meet_across_branches, "pass") {
  int* out = filled(32);
  shuffle_across_branches<<<1, 32>>>(out);
  EXPECT(on_host(out, 2) == std::vector{20, 10});
}

__global__ void vote_or_shuffle(int* out) {
  if (threadIdx.x % 2 == 0) {
    out[threadIdx.x] = __any_sync(whole_warp, out[threadIdx.x]);  // blame: different_operations
  } else {
    out[threadIdx.x] = __shfl_sync(whole_warp, 1, 1);  // blame: different_operations
  }
}
SCENARIO(different_operations, "warp-mask") { vote_or_shuffle<<<1, 32>>>(filled(32)); }

__global__ void part_and_meet(const int* rounds, unsigned* masks) {
  int sum = 0;
  for (int i = 0; i < rounds[threadIdx.x]; ++i) {
    if (i == 5 && threadIdx.x == 3) break;
    sum += i % 2 == 0 ? rounds[i] : i / (rounds[i] + 1);
  }
  masks[threadIdx.x] = __activemask();
  masks[32 + threadIdx.x] = sum;
}
SCENARIO(lanes_meet_after_a_loop, "pass") {
  unsigned* masks = unwritten<unsigned>(64);
  part_and_meet<<<1, 32>>>(on_device(scrambled(32, 30)), masks);
  EXPECT(on_host(masks, 32) == std::vector(32, whole_warp));
}
