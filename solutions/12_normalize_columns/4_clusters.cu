/// @file
/// Hold taller columns in a thread block cluster.
///
/// From Hopper on, the blocks of a cluster run at the same time, have a barrier of their own, and can write
/// to each other's shared memory, which is then called distributed shared memory. So eight of them hold a
/// column of up to 262,144 values, and it is again one launch and one read. A language model's scores for its
/// vocabulary are about that long. Without `--card hopper`, or on an older GPU, this is the step before.
///
/// Marks: coalesced, one-launch, wide, read-once.
#include "batch.cuh"
#include "block_shape.cuh"
#include "has_clusters.cuh"
#include "partial.cuh"

#if __CUDA_ARCH__ >= 900
#include <cooperative_groups.h>
#endif

constexpr unsigned cluster_size = 8;  ///< The most blocks that every GPU with clusters allows in one.

/// Does one column in each cluster, and `block_rows` rows of it in each block. Before Hopper it is empty.
__global__ void __launch_bounds__(max_block_size)
#if __CUDA_ARCH__ >= 900
    __cluster_dims__(cluster_size)
#endif
        normalize_in_cluster(const float* input, float* output, unsigned rows, unsigned block_rows) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  cluster.barrier_arrive();  // This block has started.

  const unsigned rank = cluster.block_rank();
  const unsigned first_row = rank * block_rows;
  const Share share(blockIdx.x / cluster_size * rows + first_row, min(rows - first_row, block_rows));
  float x[4 * max_vectors + 1];
  load_batch(x, input, share);
  const Partial mine = exponentiate(x);
  const Partial block = reduce_along_x(mine);

  __shared__ Partial of_block[cluster_size];
  cluster.barrier_wait();  // Only a block that has started has shared memory to write to.
  if (threadIdx.x < cluster_size) *cluster.map_shared_rank(&of_block[rank], threadIdx.x) = block;
  cluster.sync();  // Each block now reads what all the others have sent it.
  const Partial column = reduce_lanes(of_block[threadIdx.x % cluster_size], cluster_size);
  store_batch(x, scale_for(mine, column), output, share);
#endif
}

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

  static const bool can_cluster = has_clusters(normalize_in_cluster);
  const unsigned held_rows = ceil_div(rows, cluster_size * 32) * 32;  // In each block: whole cache lines.
  if (can_cluster && fits_in_block(held_rows, max_vectors)) {
    const unsigned threads = threads_for(held_rows, max_vectors);
    normalize_in_cluster<<<cols * cluster_size, threads>>>(input, output, rows, held_rows);
    return;
  }

  const unsigned parts = min(ceil_div(enough_blocks, cols), max_parts);
  const unsigned block_rows = ceil_div(ceil_div(rows, parts), tile_rows) * tile_rows;
  const dim3 grid(ceil_div(rows, block_rows), cols);
  find_partials<<<grid, block_size>>>(input, rows, block_rows);
  normalize_parts<<<grid, block_size>>>(input, output, rows, block_rows);
}
