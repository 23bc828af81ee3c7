/// @file
/// One launch, in which each block owns a panel. Step 2 brings it in, and each later step swaps one part.
#pragma once

#include "gpu/prefetch.cuh"
#include "triangle.cuh"

/// How many blocks have taken a panel. It is back at 0 after each launch, so two calls must not run at once.
__device__ unsigned tickets = 0;

/// Gives the block a panel, from the last to the first. Every thread must call.
///
/// A GPU may start its blocks in any order, and holds only so many. With tickets, a block waits only for
/// blocks that have started before it, so the chain can never hang.
__device__ inline int take_panel() {
  __shared__ int index;
  if (threadIdx.x == 0) index = gridDim.x - 1 - atomicInc(&tickets, gridDim.x - 1);
  __syncthreads();  // Every thread reads what thread 0 has drawn.
  return index;
}

/// Asks the L2 cache for the tile in the rows of panel `index` and the columns of panel `own`, if that lies
/// below the diagonal. A team spreads its requests evenly down its column, and so touches every line of it.
__device__ inline void prefetch_tile(const double* lower, int n, int index, int own) {
  const int row = index * panel + member() * share;
  if (index <= own || row >= n) return;
  warpschool::prefetch(lower + size_t{1} * (own * panel + own_col()) * n + row);
}

/// Takes the terms of all later panels away from `rest`, each panel's as soon as it is solved. Every thread
/// of the block must call, and each takes away those of its own slices.
template <typename Post, int Ahead>
__device__ double take_out_later_panels(double rest, const double* lower, const double* x, int n, int own) {
  __shared__ double known[2][panel];  // In turns, so that one can be filled while the other is still read.
  for (int index = gridDim.x - 1; index > own; --index) {
    Slice slice;
    slice.load(lower, n, index * panel, own * panel);  // It needs no unknown, so it comes before the wait.
    if constexpr (Ahead > 0) prefetch_tile(lower, n, index - Ahead, own);

    if (threadIdx.x < panel) {
      const int row = index * panel + threadIdx.x;
      known[index & 1][threadIdx.x] = row < n ? Post::receive(x, row) : 0;
    }
    __syncthreads();  // Every team reads this half of `known`, and all are done with the other.
    rest -= slice.dot(known[index & 1]);
  }
  return rest;
}

/// Finds all the unknowns, with a block for each panel.
/// @tparam Post   How unknowns travel between blocks.
/// @tparam Solver How a block solves its triangle.
/// @tparam Ahead  How many tiles ahead a block prefetches, or 0 for none.
/// @param lower   The matrix, column-major.
/// @param b       The right-hand side.
/// @param x       Room for the unknowns.
/// @param n       How many there are.
template <typename Post, typename Solver, int Ahead>
__global__ void __launch_bounds__(block_size, 1)
    solve_in_chain(const double* lower, const double* b, double* x, int n) {
  __shared__ Triangle triangle;
  __shared__ double rests[panel];

  // All blocks do this at the same time, since it needs no unknown.
  const int own = take_panel();
  const int left = own * panel;
  double rest = member() == 0 && left + own_col() < n ? b[left + own_col()] : 0;
  triangle.load(lower, n, left);
  for (int k = 1; k <= Ahead; ++k) prefetch_tile(lower, n, gridDim.x - k, own);
  const Solver solver(triangle);

  rest = team_sum(take_out_later_panels<Post, Ahead>(rest, lower, x, n, own));
  if (member() == 0) rests[own_col()] = rest;
  __syncthreads();  // The solver reads what every team has left.
  solver.solve(rests, [=](int col, double unknown) {
    if (left + col < n) Post::send(x, left + col, unknown);
  });
  Post::announce(own);
}

/// Launches a block for each panel.
template <typename Post, typename Solver, int Ahead = 0>
void launch_chain(const double* lower, const double* b, double* x, int n) {
  Post::prepare(x, n);
  solve_in_chain<Post, Solver, Ahead><<<warpschool::ceil_div(n, panel), block_size>>>(lower, b, x, n);
}
