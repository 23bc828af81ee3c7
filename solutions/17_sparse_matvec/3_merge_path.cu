/// @file
/// Give every block the same amount of work, wherever the rows begin and end.
///
/// In the steps before, a row belongs to one warp however long it is. Here a block takes a fixed stretch of
/// the nonzeros and the rows' ends, so a long row is spread over many blocks. Its loads pay no heed to rows,
/// and so can be 16 bytes wide and side by side. The products go to shared memory, and only then does a
/// thread take a row. merge_path.cuh cuts the tiles, and tile.cuh loads and stores one.
///
/// Marks: fills-gpu.
#include "tile.cuh"

/// Multiplies one tile in each block.
/// @param matrix     The matrix.
/// @param first_rows The row in which each tile begins.
/// @param x, y       The vector, and the results.
__global__ void __launch_bounds__(block_size)
    multiply(Csr matrix, const unsigned* first_rows, const float* x, float* y) {
  __shared__ __align__(16) float products[slots];
  const Tile tile(matrix, first_rows);
  reinterpret_cast<float4*>(products)[threadIdx.x] = tile.multiply(x);
  __syncthreads();  // A row's thread reads products that other threads have made.

  tile.store(y, [&](unsigned begin, unsigned end) {
    float sum = 0.0f;
    for (unsigned slot = begin; slot < end; ++slot) sum += products[slot];
    return sum;
  });
}

extern "C" void solve(const int* row_start, const int* column, const float* value, const float* x, float* y,
                      int rows, int /*cols*/, int nonzeros) {
  multiply_in_tiles(multiply, {row_start, column, value, rows, nonzeros}, x, y);
}
