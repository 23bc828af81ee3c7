/// @file
/// Invert the triangle while waiting.
///
/// A warp still finds its panel's 64 unknowns one after another, while all the other blocks wait. Yet a block
/// knows its triangle from the start, and has time to spare. If it works out the inverse then, solving is
/// just one more tile times a vector. That is more arithmetic in all, but far less of it is on the critical
/// path.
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

  // Each group finds its own column of the triangle's inverse: the y for which T y is that column of the
  // identity. This is substitution too, from the top down, but no group and no block waits for another.
  double inverse[per_thread];
#pragma unroll
  for (int k = 0; k < per_thread; ++k) inverse[k] = my_row(k) == my_col() ? 1 : 0;
  const int first_col_of_warp = threadIdx.x / 32 * (32 / group_size);  // Above that row there are only zeros.
#pragma unroll
  for (int k = 0; k < per_thread; ++k) {
    if ((k + 1) * group_size <= first_col_of_warp) continue;
#pragma unroll  // Each row needs the one before, but its loads from shared memory can then start early.
    for (int row = k * group_size; row < (k + 1) * group_size; ++row) {
      const double y = group_broadcast(inverse[k], row % group_size) * triangle.reciprocal[row];
#pragma unroll
      for (int j = k; j < per_thread; ++j) inverse[j] -= triangle.below[my_row(j)][row] * y;
    }
    inverse[k] *= triangle.reciprocal[my_row(k)];
  }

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

  // Each unknown is the dot product of `rests` with a column of the inverse, so all are found at once.
  const double unknown = group_sum(partial_dot(inverse, rests));
  if (my_rank() == 0 && left + my_col() < n) publish(x[left + my_col()], unknown);
}

extern "C" void solve(const double* lower, const double* b, double* x, int n) {
  CUDA_CHECK(cudaMemsetAsync(x, 0xff, n * sizeof(double)));  // Every element becomes the sentinel.
  solve_panels<<<warpschool::ceil_div(n, panel), block_size>>>(lower, b, x, n);
}
