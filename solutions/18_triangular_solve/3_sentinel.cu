/// @file
/// Let each unknown be its own flag.
///
/// In the step before, each link of the chain is a string of trips to memory: store the unknowns, wait until
/// they are visible, store the count, see the count, load the unknowns. If x starts out as a sentinel, a
/// pattern that no number has, the next block can poll the unknowns themselves. That leaves one store and one
/// load, and no fence.
///
/// Marks: many-blocks, few-launches, coalesced, no-bank-conflicts, one-launch, few-fences.
#include <cuda/atomic>

#include "gpu/ceil_div.hpp"
#include "gpu/check.hpp"
#include "tile.cuh"

/// How many blocks have taken a panel. It is back at 0 after each launch, so two calls must not run at once.
__device__ unsigned tickets = 0;

/// What an element of x holds until its unknown is found: all 64 bits set. That is a NaN, so it is no number.
constexpr long long sentinel = -1;

/// Stores an unknown. Should bad input make it the sentinel, another NaN goes instead, so that no block
/// hangs.
__device__ void publish(double& element, double unknown) {
  if (__double_as_longlong(unknown) == sentinel) unknown = __longlong_as_double(sentinel - 1);
  cuda::atomic_ref<double, cuda::thread_scope_device>(element).store(unknown, cuda::memory_order_relaxed);
}

/// Waits for an unknown. Relaxed order is enough, because the value announces nothing but itself.
__device__ double wait_for(double& element) {
  const cuda::atomic_ref<double, cuda::thread_scope_device> atomic(element);
  for (;;) {
    const double unknown = atomic.load(cuda::memory_order_relaxed);
    if (__double_as_longlong(unknown) != sentinel) return unknown;
  }
}

/// Finds all the unknowns, with a block for each panel.
__global__ void __launch_bounds__(block_size, 1)
    solve_panels(const double* lower, const double* b, double* x, int n) {
  __shared__ Triangle triangle;
  __shared__ double rests[panel];     // The panel's part of b, less the terms of all later panels.
  __shared__ double known[2][panel];  // Double-buffered, so that one can be filled while the other is read.
  __shared__ int drawn_panel;

  // Blocks may start in any order. With tickets, a block waits only for blocks that have started before it.
  if (threadIdx.x == 0) drawn_panel = gridDim.x - 1 - atomicInc(&tickets, gridDim.x - 1);
  __syncthreads();  // Every thread reads what thread 0 has drawn. Ticket 0 gets the last panel.
  const int own = drawn_panel;
  const int left = own * panel;

  // All blocks do this at the same time, since it needs no unknown.
  double rest = my_rank() == 0 && left + my_col() < n ? b[left + my_col()] : 0;
  load_triangle(triangle, lower, n, left);
  __syncthreads();  // Each thread goes on to read cells that others have written.

  // Subtract the terms of each later panel, as soon as it is solved.
  for (int index = gridDim.x - 1; index > own; --index) {
    double tile[per_thread];
    load_tile(tile, lower, n, index * panel, left);  // It needs no unknown, so it comes before the wait.
    if (threadIdx.x < panel) {
      const int row = index * panel + threadIdx.x;
      known[index & 1][threadIdx.x] = row < n ? wait_for(x[row]) : 0;
    }
    __syncthreads();  // Every group reads this half of `known`, and all are done with the other.
    rest -= partial_dot(tile, known[index & 1]);
  }
  rest = group_sum(rest);
  if (my_rank() == 0) rests[my_col()] = rest;
  __syncthreads();  // Each of `rests` is read by threads of other groups.

  // One warp solves the triangle by back substitution. A shuffle broadcasts each new unknown.
  if (threadIdx.x >= 32) return;
  const int lane = threadIdx.x;
  double mine[panel / 32];  // What is left of the equations lane, lane + 32, and so on.
#pragma unroll
  for (int k = 0; k < panel / 32; ++k) mine[k] = rests[32 * k + lane];
#pragma unroll
  for (int k = panel / 32 - 1; k >= 0; --k) {
    for (int source = 31; source >= 0; --source) {
      const int row = 32 * k + source;
      const double unknown = __shfl_sync(all_lanes, mine[k], source) * triangle.reciprocal[row];
#pragma unroll
      for (int j = 0; j <= k; ++j) mine[j] -= triangle.below[row][32 * j + lane] * unknown;
    }
    const int col = 32 * k + lane;
    if (left + col < n) publish(x[left + col], mine[k] * triangle.reciprocal[col]);
  }
}

extern "C" void solve(const double* lower, const double* b, double* x, int n) {
  CUDA_CHECK(cudaMemsetAsync(x, 0xff, n * sizeof(double)));  // Every element becomes the sentinel.
  solve_panels<<<warpschool::ceil_div(n, panel), block_size>>>(lower, b, x, n);
}
