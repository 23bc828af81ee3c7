/// @file
/// Split a tall column among any number of blocks.
///
/// So far a matrix of one column runs on one SM. No barrier spans blocks, but the end of a kernel does. So
/// for a column that is too tall for a block's registers, this step undoes the fusion at one place, and cuts
/// the kernel of step 1 at its reduction: one launch finds a partial result for each part of a column, and a
/// second combines them and stores the results. Only 8 bytes for each part pass between the two.
///
/// Any shape now fills the GPU. The price is that such a column is read twice.
///
/// Marks: coalesced, one-launch, wide, read-once.
#include "batch.cuh"
#include "block_shape.cuh"
#include "partial.cuh"

/// Does one column for each threadIdx.y of a block. It is step 2's kernel, less the loops.
template <int Vectors>
__global__ void __launch_bounds__(max_block_size)
    normalize_in_block(const float* input, float* output, unsigned rows, unsigned cols) {
  // Threads past the last column stay, with no elements, because their warp's shuffles need every lane.
  const unsigned col = blockIdx.x * blockDim.y + threadIdx.y;
  const Share share(col * rows, col < cols ? rows : 0);
  float x[4 * Vectors + 1];
  load_batch(x, input, share);
  const Partial mine = exponentiate(x);
  const Partial column = reduce_along_x(mine);
  store_batch(x, scale_for(mine, column), output, share);
}

/// Launches that kernel. The columns must fit.
template <int Vectors>
void launch_in_block(const float* input, float* output, unsigned rows, unsigned cols) {
  const dim3 block = block_for(rows, Vectors);
  normalize_in_block<Vectors><<<warpschool::ceil_div(cols, block.y), block>>>(input, output, rows, cols);
}

constexpr unsigned block_size = 256;                      ///< Threads that share a part of a column.
constexpr int vectors = 4;                                ///< Vectorized loads that each has in flight.
constexpr unsigned tile_rows = block_size * vectors * 4;  ///< Elements that a block takes at a time.
constexpr unsigned enough_blocks = 16384;                 ///< They fill any GPU many times over.
constexpr unsigned max_parts = 2048;  ///< Of one column, since each block reads the partials of them all.

/// What the first launch hands to the second. All calls share it, so two must not run at the same time.
/// A matrix has fewer than 2^31 elements, and so fewer than 65,536 columns that are too tall for a block.
__device__ Partial partials[65536];

/// The first pass. Each block does part blockIdx.x of column blockIdx.y.
__global__ void find_partials(const float* input, unsigned rows, unsigned block_rows) {
  const unsigned begin = blockIdx.y * rows + blockIdx.x * block_rows;
  const unsigned length = min(rows - blockIdx.x * block_rows, block_rows);
  float x[4 * vectors + 1];
  Partial mine = empty_partial();
  for (unsigned done = 0; done < length; done += tile_rows) {
    load_batch(x, input, Share(begin + done, min(length - done, tile_rows)));
    mine = combine(mine, exponentiate(x));
  }
  const Partial part = reduce_along_x(mine);
  if (threadIdx.x == 0) partials[blockIdx.y * gridDim.x + blockIdx.x] = part;
}

/// The second pass. Each block combines its column's partials for itself, which saves a third launch.
__global__ void __launch_bounds__(block_size, 6)
    normalize_parts(const float* input, float* output, unsigned rows, unsigned block_rows) {
  Partial mine = empty_partial();
  for (unsigned part = threadIdx.x; part < gridDim.x; part += block_size) {
    mine = combine(mine, partials[blockIdx.y * gridDim.x + part]);
  }
  const Partial column = reduce_along_x(mine);

  const unsigned begin = blockIdx.y * rows + blockIdx.x * block_rows;
  const unsigned length = min(rows - blockIdx.x * block_rows, block_rows);
  float x[4 * vectors + 1];
  for (unsigned done = 0; done < length; done += tile_rows) {
    const Share share(begin + done, min(length - done, tile_rows));
    load_batch(x, input, share);
    const Partial batch = exponentiate(x);
    store_batch(x, scale_for(batch, column), output, share);
  }
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
  using warpschool::ceil_div;
  if (fits_in_block(rows, max_vectors)) {
    switch (vectors_for(rows, cols)) {
      case 2: return launch_in_block<2>(input, output, rows, cols);
      case 4: return launch_in_block<4>(input, output, rows, cols);
      default: return launch_in_block<max_vectors>(input, output, rows, cols);
    }
  }

  const unsigned parts = min(ceil_div(enough_blocks, cols), max_parts);
  const unsigned block_rows = ceil_div(ceil_div(rows, parts), tile_rows) * tile_rows;
  const dim3 grid(ceil_div(rows, block_rows), cols);
  find_partials<<<grid, block_size>>>(input, rows, block_rows);
  normalize_parts<<<grid, block_size>>>(input, output, rows, block_rows);
}
