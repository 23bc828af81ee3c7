/// @file
/// Fetch later tiles into the L2 cache.
///
/// A block has no load in flight while it waits for its ticket or looks back, and one slow load holds up all
/// the tiles after it. A prefetch asks for data without waiting for it or taking a register. So each block
/// asks for a tile that a later block will draw, and the memory has work to do during the waits.
///
/// Marks: coalesced, read-once, written-once, wide, one-launch.
#include "gpu/prefetch.cuh"
#include "gpu/resident_blocks.hpp"
#include "look_back.cuh"
#include "next_call.cuh"
#include "one_pass.cuh"

constexpr unsigned cache_parts = 32;    ///< The tiles that are fetched ahead fill one such part of the L2.
constexpr unsigned prefetch_size = 32;  ///< Floats from one prefetch to the next: a line of 128 bytes.

/// Prefetches a tile of the n values, if there is such a tile, and its note. One whole warp must call.
__device__ void prefetch_tile(const float* input, unsigned tile, unsigned n) {
  if (tile >= gridDim.x) return;
  const unsigned lane = threadIdx.x % 32;
  if (lane == 0) warpschool::prefetch(&board.notes[tile]);
  const unsigned end = min(n, (tile + 1) * tile_size);
  for (unsigned i = tile * tile_size + lane * prefetch_size; i < end; i += 32 * prefetch_size)
    warpschool::prefetch(input + i);
}

/// Scans all n values, with one block for each tile, and prefetches `ahead` tiles further on.
__global__ void __launch_bounds__(block_size, blocks_at_once)
    scan_all(const float* input, float* output, unsigned n, unsigned ahead) {
  // The last warp does it while the first draws the ticket. A block's number is a good guess at its tile, and
  // a wrong guess costs only time.
  if (threadIdx.x >= block_size - 32) {
    if (blockIdx.x < ahead) prefetch_tile(input, blockIdx.x, n);  // No earlier block asks for these.
    prefetch_tile(input, blockIdx.x + ahead, n);
  }
  prepare_next_call(scan_next_tile<look_back_as_a_warp>(input, output, n));
}

extern "C" void solve(const float* input, float* output, int n) {
  static const unsigned ahead =
      warpschool::device_attribute(cudaDevAttrL2CacheSize) / cache_parts / (tile_size * sizeof(float));
  scan_all<<<warpschool::ceil_div(n, tile_size), block_size>>>(input, output, n, ahead);
}
