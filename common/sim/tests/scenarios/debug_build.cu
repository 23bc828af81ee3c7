/// @file
/// Faults that only a `-G` build shows: skipped barriers, indices outside their row, and copies that nothing
/// waits for. Their right twins must pass in both builds.
#include <cuda_pipeline_primitives.h>

#include "scenario.hpp"

__global__ void barrier_under_guard(int* out, unsigned n) {
  if (threadIdx.x < n) {
    __syncthreads();  // blame: guard_skips_barrier
    out[threadIdx.x] = 1;
  }
}
SCENARIO(guard_holds_for_all, "pass") { barrier_under_guard<<<1, 40>>>(filled(40), 40); }

__global__ void barrier_in_uneven_loop(int* out, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    __syncthreads();  // blame: loop_ends_early_for_some
  }
  if (threadIdx.x != 0) return;
  out[blockIdx.x] = 1;
}
SCENARIO(loop_is_even, "pass") { barrier_in_uneven_loop<<<3, 40>>>(filled(3), 80); }

#define LEAVE_IF(condition) \
  if (condition) return

__device__ void wait_in_function(unsigned n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
}
__device__ __forceinline__ void wait_in_inlined_function(unsigned n) {
  if (threadIdx.x >= n) {
    return;
  }
  __syncthreads();
}
template <bool is_inlined>
__global__ void return_before_barriers(unsigned n) {
  LEAVE_IF(threadIdx.x >= n);
  for (int round = 0; round < 2; ++round) {
    __syncthreads();
    if (threadIdx.x >= --n) return;
  }
  is_inlined ? wait_in_inlined_function(n - 1) : wait_in_function(n - 1);
}
SCENARIO(early_returns, "pass") {
  return_before_barriers<false><<<3, 64>>>(40);
  return_before_barriers<true><<<3, 64>>>(40);
}

__global__ void index_cube(int* out, int y, int x) {
  __shared__ int cube[3][4][5];
  cube[blockIdx.x][y][x] = 1;  // blame: past_a_row before_a_row past_a_plane
  *out = static_cast<volatile int*>(&cube[0][0][0])[blockIdx.x * 20 + y * 5 + x];
}
SCENARIO(last_of_a_row, "pass") { index_cube<<<1, 1>>>(filled(1), 3, 4); }

__global__ void walk_a_plane(int* out) {
  __shared__ int planes[2][4][8];
  reinterpret_cast<int*>(planes[blockIdx.x])[threadIdx.x] = 1;
  __syncthreads();
  const int* column = &planes[blockIdx.x][threadIdx.x / 16][threadIdx.x % 8];
  out[blockIdx.x * 32 + threadIdx.x] = column[2 * 8];
}
SCENARIO(pointers_cross_rows_on_purpose, "pass") { walk_a_plane<<<2, 32>>>(filled(64)); }

enum class Wait { right, never, for_too_few, after_the_barrier, without_commit };

/// Starts two copies, and reads what another warp's first one has brought.
__global__ void copy_and_mirror(const int* in, int* out, Wait wait) {
  __shared__ int tiles[2][64];
  for (int tile = 0; tile < 2; ++tile) {
    int* const to = &tiles[tile][threadIdx.x];
    __pipeline_memcpy_async(to, in, sizeof(int));  // blame: no_wait short_wait late_wait no_commit
    if (wait != Wait::without_commit) __pipeline_commit();
  }
  if (wait != Wait::never && wait != Wait::after_the_barrier)
    __pipeline_wait_prior(wait == Wait::for_too_few ? 2 : 1);
  __syncthreads();
  if (wait == Wait::after_the_barrier) __pipeline_wait_prior(0);
  const int value = tiles[0][63 - threadIdx.x];  // blame: no_wait short_wait late_wait no_commit
  out[blockIdx.x * 64 + threadIdx.x] = value;
}
std::vector<int> copy_with(Wait wait) {
  int* out = unwritten(3 * 64);
  copy_and_mirror<<<3, 64>>>(filled(1, 7), out, wait);
  return on_host(out, 3 * 64);
}
SCENARIO(wait_for_the_older_group, "pass") { EXPECT(copy_with(Wait::right) == std::vector(3 * 64, 7)); }

#ifdef __CUDACC_DEBUG__
// says: thread 33 of block 0 has gone past it
SCENARIO(guard_skips_barrier, "warning:barrier-divergence") {
  barrier_under_guard<<<1, 40>>>(filled(40), 33);
}
SCENARIO(loop_ends_early_for_some, "warning:barrier-divergence") {
  barrier_in_uneven_loop<<<3, 40>>>(filled(3), 70);
}

// says: index 5 in a dimension of 5, and so reaches shared `cube[0][2][0]`
SCENARIO(past_a_row, "warning:out-of-bounds") { index_cube<<<1, 1>>>(filled(1), 1, 5); }
// says: index -1 in a dimension of 5
SCENARIO(before_a_row, "warning:out-of-bounds") { index_cube<<<1, 1>>>(filled(1), 1, -1); }
// says: index 4 in a dimension of 4
SCENARIO(past_a_plane, "warning:out-of-bounds") { index_cube<<<1, 1>>>(filled(1), 4, 0); }

// says: __pipeline_wait_prior
SCENARIO(no_wait, "data-race") { copy_with(Wait::never); }
SCENARIO(short_wait, "data-race") { copy_with(Wait::for_too_few); }
SCENARIO(late_wait, "data-race") { copy_with(Wait::after_the_barrier); }
SCENARIO(no_commit, "data-race") { copy_with(Wait::without_commit); }
#endif
