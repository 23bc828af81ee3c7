/// @file
/// The kernel of step 7, with its sizes as parameters, for the whole of each sum or for a part of it.
///
/// Its main loop differs in two ways: it is unrolled once round the ring, and it starts a k-step's copies in
/// two halves, not four quarters.
#pragma once

#include "chunks.cuh"
#include "gpu/async_copy.cuh"
#include "gpu/mma.cuh"

constexpr unsigned depth = 64;           ///< Of a k-step.
constexpr unsigned chunks = depth / 8;   ///< In a row of a shared tile.
constexpr unsigned slices = depth / 16;  ///< In a k-step.

/// The sizes of a kernel.
struct Tiling {
  unsigned rows;       ///< Of a block's tile of c.
  unsigned cols;       ///< Likewise.
  unsigned warp_rows;  ///< Of a warp's part of it: a multiple of 16.
  unsigned warp_cols;  ///< A multiple of 32.
  unsigned buffers;    ///< In the ring.

  /// How many threads a block has.
  [[nodiscard]] __host__ __device__ constexpr unsigned threads() const {
    return rows / warp_rows * (cols / warp_cols) * 32;
  }
  /// How much shared memory it needs.
  [[nodiscard]] constexpr unsigned shared_bytes() const {
    return buffers * (rows + cols) * depth * sizeof(bf16);
  }
};

/// A product, and how its sums are cut into parts: one for each blockIdx.y.
struct Gemm {
  const bf16* a;        ///< m by k.
  const bf16* b;        ///< n by k.
  bf16* c;              ///< m by n.
  unsigned m;           ///< A side.
  unsigned n;           ///< Another.
  unsigned k;           ///< The length of the sums.
  unsigned part_depth;  ///< The length of a part: whole k-steps.
  float4* partials;     ///< With several parts, m by n sums for each, which go here and not to c.
};

/// Where in its row of a shared tile a chunk is kept.
/// @param row   The row.
/// @param chunk The chunk.
__device__ inline unsigned swizzled(unsigned row, unsigned chunk) { return chunk ^ (row % 8); }

/// Which of the block's rows of b goes into a row of the shared tile, as in step 7.
/// @param row The tile's row.
__device__ constexpr unsigned row_of_b(unsigned row) {
  return row / 32 * 32 + row / 2 % 4 * 8 + row / 8 % 4 * 2 + row % 2;
}

/// Computes one part of the sums of one tile in each block.
/// @param gemm The product.
template <Tiling T>
__global__ void __launch_bounds__(T.threads(), 1) multiply(Gemm gemm) {
  extern __shared__ Chunk ring[][chunks];  // Each buffer has the rows of a, and then those of b.
  constexpr unsigned buffer_rows = T.rows + T.cols;
  constexpr unsigned a_frags = T.warp_rows / 16;
  constexpr unsigned b_frags = T.warp_cols / 16;
  const unsigned top = blockIdx.x / ceil_div(gemm.n, T.cols) * T.rows;
  const unsigned left = blockIdx.x % ceil_div(gemm.n, T.cols) * T.cols;
  const unsigned begin = blockIdx.y * gemm.part_depth;
  const unsigned end = min(begin + gemm.part_depth, gemm.k);
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = threadIdx.x / 32;
  const unsigned warp_top = warp / (T.cols / T.warp_cols) * T.warp_rows;
  const unsigned warp_left = warp % (T.cols / T.warp_cols) * T.warp_cols;

  constexpr unsigned rows_at_once = T.threads() / chunks;
  constexpr unsigned copies = buffer_rows / rows_at_once;
  const unsigned copy_row = threadIdx.x / chunks;
  const unsigned copy_chunk = threadIdx.x % chunks;
  const bf16* a_from = gemm.a + size_t{top + copy_row} * gemm.k + 8 * copy_chunk;
  const bf16* b_from = gemm.b + size_t{left + row_of_b(copy_row)} * gemm.k + 8 * copy_chunk;
  const auto start_copies = [&](unsigned buffer, unsigned first, unsigned part, unsigned parts) {
    const bool is_in_k = first + 8 * copy_chunk < end;
#pragma unroll
    for (unsigned i = part * copies / parts; i < (part + 1) * copies / parts; ++i) {
      const unsigned down = i * rows_at_once;
      Chunk* to = &ring[buffer * buffer_rows + copy_row + down][swizzled(copy_row, copy_chunk)];
      if (down < T.rows) {
        cp_async_16(to, a_from + first + size_t{down} * gemm.k, is_in_k && top + copy_row + down < gemm.m);
      } else {
        const unsigned b_down = row_of_b(down - T.rows);
        cp_async_16(to, b_from + first + size_t{b_down} * gemm.k,
                    is_in_k && left + row_of_b(copy_row) + b_down < gemm.n);
      }
    }
    if (part == parts - 1) cp_async_commit_group();
  };

  const unsigned a_row = warp_top + lane % 16;
  const unsigned b_row = T.rows + warp_left + lane / 16 * 8 + lane % 8;
  unsigned a_frag[2][a_frags][4];
  unsigned b_frag[2][b_frags][4];
  const auto load_fragments = [&](unsigned buffer, unsigned slice) {
    const auto* from = ring + buffer * buffer_rows;
#pragma unroll
    for (unsigned i = 0; i < a_frags; ++i)
      ldmatrix_x4(a_frag[slice % 2][i], &from[a_row + 16 * i][swizzled(a_row, 2 * slice + lane / 16)]);
#pragma unroll
    for (unsigned j = 0; j < b_frags; ++j)
      ldmatrix_x4(b_frag[slice % 2][j], &from[b_row + 16 * j][swizzled(b_row, 2 * slice + lane / 8 % 2)]);
  };

#pragma unroll
  for (unsigned step = 0; step < T.buffers - 1; ++step) start_copies(step, begin + step * depth, 0, 1);
  cp_async_wait_group<T.buffers - 2>();
  __syncthreads();  // Everyone's copies for the first k-step have arrived.
  load_fragments(0, 0);

  float sums[a_frags][2 * b_frags][4] = {};
  unsigned reading = 0;
  unsigned filling = T.buffers - 1;
  unsigned ahead = begin + filling * depth;  // Where the k-step begins that is being copied.
  start_copies(filling, ahead, 0, 2);
#pragma unroll T.buffers
  for (unsigned first = begin; first < end; first += depth) {
#pragma unroll
    for (unsigned slice = 0; slice < slices; ++slice) {
      if (slice == slices - 1) {
        cp_async_wait_group<T.buffers - 2>();
        __syncthreads();  // The next k-step has arrived, and every warp has all of this one in its registers.
        ahead += depth;
        filling = reading;
        reading = reading == T.buffers - 1 ? 0 : reading + 1;
      }
      load_fragments(reading, (slice + 1) % slices);
      if (slice % 2 == 1) start_copies(filling, ahead, (slice + 1) % slices / 2, 2);
        // Forwards and backwards in turn, so that each product shares an operand with the one before.
#pragma unroll
      for (unsigned i = 0; i < a_frags; ++i) {
#pragma unroll
        for (unsigned x = 0; x < 2 * b_frags; ++x) {
          const unsigned j = i % 2 == 0 ? x : 2 * b_frags - 1 - x;
          const unsigned* b_pieces = &b_frag[slice % 2][j / 2][j % 2 * 2];
          mma_m16n8k16(sums[i][j], a_frag[slice % 2][i], b_pieces[0], b_pieces[1]);
        }
      }
    }
  }
  cp_async_commit_group();
  cp_async_wait_group<0>();  // No copy may outlive its block.

#pragma unroll
  for (unsigned i = 0; i < 2 * a_frags; ++i) {
#pragma unroll
    for (unsigned j = 0; j < b_frags / 2; ++j) {
      Floats<8> chunk;
#pragma unroll
      for (unsigned x = 0; x < 8; ++x) chunk.at[x] = sums[i / 2][4 * j + x / 2][i % 2 * 2 + x % 2];
      const unsigned row = top + warp_top + 8 * i + lane / 4;
      const unsigned col = left + warp_left + 32 * j + lane % 4 * 8;
      if (gridDim.y == 1) {
        store_sums(gemm.c, gemm.m, gemm.n, row, col, chunk);
      } else if (row < gemm.m && col < gemm.n) {
        float4* to = gemm.partials + ((blockIdx.y * gemm.m + row) * gemm.n + col) / 4;
        to[0] = {chunk.at[0], chunk.at[1], chunk.at[2], chunk.at[3]};
        to[1] = {chunk.at[4], chunk.at[5], chunk.at[6], chunk.at[7]};
      }
    }
  }
}
