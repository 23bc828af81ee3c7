/// @file
/// Find the row once, and walk along it.
///
/// A row of the large triangle shares its (i, j), and at n = 200 it is up to 20,100 quartets long. So a
/// thread writes several, and works out its row and that pair again only when it has walked off the end. That
/// leaves little more than one root for each quartet, in place of three, and far fewer blocks to start.
///
/// Marks: fills-gpu, coalesced, full-warps, written-once.
#include "triangle.cuh"

constexpr unsigned block_size = 256;                 ///< Threads in a block.
constexpr unsigned per_thread = 4;                   ///< Quartets that a thread writes.
constexpr unsigned chunk = block_size * per_thread;  ///< Quartets that a block writes.

/// Writes one chunk of the quartets in each block. The grid's chunks must cover `count`.
/// @param quartets Room for all of them, in device memory.
/// @param count    How many there are.
__global__ void list_quartets(int4* quartets, unsigned count) {
  // A thread's quartets lie a block apart, so that each store of a warp still covers 32 in a row.
  const unsigned first = blockIdx.x * chunk + threadIdx.x;
  Cell pairs = cell_at(first);
  Cell ij = cell_at(pairs.row);
#pragma unroll
  for (unsigned turn = 0; turn < per_thread; ++turn) {
    const unsigned index = first + turn * block_size;
    if (index >= count) return;
    if (pairs.col > pairs.row) {
      pairs = cell_at(index);
      ij = cell_at(pairs.row);
    }
    quartets[index] = quartet_of(ij, cell_at(pairs.col));
    pairs.col += block_size;
  }
}

extern "C" void solve(int4* quartets, int n) {
  const unsigned count = triangle(triangle(n));
  list_quartets<<<(count - 1) / chunk + 1, block_size>>>(quartets, count);
}
