/// @file
/// Choose the kernel by the shape, and give short columns a thread each, by way of shared memory.
///
/// On a column of three values, even eight threads are mostly idle. One thread for each column is the right
/// share, but its loads would lie `rows` apart. The tile of lesson 11 gives both: a block moves many columns
/// in and out with coalesced accesses, and in between each thread works on its own.
///
///     the column                        who holds it
///     under 40 rows, if there are many  a thread, in shared memory
///     up to 32,768                      8 to 1024 threads, in registers
///     up to 262,144, from Hopper on     a cluster
///     taller                            nobody, so step 3 reads it twice
///
/// Marks: coalesced, one-launch, wide, read-once.
#include "gpu/resident_blocks.hpp"

/// Step 4 as it stands, with its `solve` under another name.
#define solve normalize_long_columns
#include "4_clusters.cu"
#undef solve

constexpr unsigned tile_threads = 128;                          ///< Threads that share a tile.
constexpr unsigned in_flight = 4;                               ///< Vectors that each of them moves.
constexpr unsigned tile_length = tile_threads * in_flight * 4;  ///< Floats in a tile.

/// Copies up to `tile_length` floats with the whole block. Both arrays must be aligned to 16 bytes.
__device__ void copy_tile(const float* from, float* to, unsigned length) {
  float4 values[in_flight];
#pragma unroll
  for (unsigned k = 0; k < in_flight; ++k) {
    const unsigned i = k * tile_threads + threadIdx.x;
    values[k] = i < length / 4 ? reinterpret_cast<const float4*>(from)[i] : float4{};
  }
#pragma unroll
  for (unsigned k = 0; k < in_flight; ++k) {
    const unsigned i = k * tile_threads + threadIdx.x;
    if (i < length / 4) reinterpret_cast<float4*>(to)[i] = values[k];
  }
  if (const unsigned i = length / 4 * 4 + threadIdx.x; i < length) to[i] = from[i];
}

/// Normalizes one column of a tile in place.
__device__ void normalize_in_thread(float* column, unsigned rows) {
  // Padding would misalign the vectors. Instead, lanes whose columns begin in one bank start at different
  // rows.
  const unsigned start = threadIdx.x % 32 * min(rows & -rows, 32) / 32;  // The & keeps the lowest set bit.
  const auto at = [=](unsigned k) -> float& {
    return column[start + k < rows ? start + k : start + k - rows];
  };

  float largest = -INFINITY;
  for (unsigned k = 0; k < rows; ++k) largest = fmaxf(largest, at(k));
  float sum = 0.0f;
  for (unsigned k = 0; k < rows; ++k) sum += at(k) = expf(at(k) - largest);
  const float scale = 1.0f / sum;
  for (unsigned k = 0; k < rows; ++k) at(k) *= scale;
}

/// Does `width` columns in each block. That must be a multiple of 4, so that each tile is aligned to 16
/// bytes.
__global__ void normalize_short_columns(const float* input, float* output, unsigned rows, unsigned cols,
                                        unsigned width) {
  alignas(16) __shared__ float tile[tile_length];
  const unsigned begin = blockIdx.x * width * rows;
  const unsigned length = min(rows * cols - begin, width * rows);
  copy_tile(input + begin, tile, length);
  __syncthreads();  // Other threads have loaded this one's columns.
  for (unsigned top = threadIdx.x * rows; top < length; top += tile_threads * rows) {
    normalize_in_thread(tile + top, rows);
  }
  __syncthreads();  // And others store them.
  copy_tile(tile, output + begin, length);
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
  // One thread takes longer over a column than several do, which only many columns make up for.
  static const int many = 256 * warpschool::device_attribute(cudaDevAttrMultiProcessorCount);
  if (rows < 40 && cols > many) {
    const unsigned width = tile_length / rows / 4 * 4;
    normalize_short_columns<<<warpschool::ceil_div(cols, width), tile_threads>>>(input, output, rows, cols,
                                                                                 width);
    return;
  }
  normalize_long_columns(input, output, rows, cols);
}
