/// @file
/// Share out the additions as evenly as the loads.
///
/// In the step before, one thread may have to add up a whole tile while the others wait. Here each keeps its
/// own four slots, and a warp turns its products into running sums that start again at each row's first slot,
/// its head. That is lesson 13's scan, in segments. A row's sum then stands in its last slot.
///
///     products   3  1  4  1  5  9  2  6
///     heads      ^        ^  ^
///     sums       3  4  8  1  5 14 16 22
///
/// Marks: fills-gpu, full-warps.
#include "tile.cuh"

constexpr unsigned slots_of_warp = 32 * 4;  ///< Neighbouring slots that one warp scans.

/// What the lanes before this one have added up since the last head. All 32 must call.
/// @param sum      What the calling lane has added up since its own last head, or of all its slots.
/// @param has_head Whether it has a head.
__device__ float carried_in(float sum, bool has_head) {
  const unsigned lane = threadIdx.x % 32;
  // The ballot has a bit for each lane. With this lane's at the top, the leading zeros count back to a head.
  const unsigned to_head = __clz(__ballot_sync(0xffffffff, has_head) << (31 - lane));
  const unsigned reach = min(to_head, lane);
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const float earlier = __shfl_up_sync(0xffffffff, sum, distance);
    if (distance <= reach) sum += earlier;
  }
  const float before = __shfl_up_sync(0xffffffff, sum, 1);
  return lane == 0 ? 0.0f : before;
}

/// Turns a warp's products into running sums, which start again at each head. All 32 lanes must call.
/// @param products Those of the calling thread's slots.
/// @param heads    Not zero for each of those slots in which a row begins.
__device__ float4 scan_segments(float4 products, uchar4 heads) {
  const auto run_from = [=](float sum) {
    const auto add = [&](float product, bool is_head) { return sum = is_head ? product : sum + product; };
    // Braces evaluate from left to right.
    return float4{add(products.x, heads.x), add(products.y, heads.y), add(products.z, heads.z),
                  add(products.w, heads.w)};
  };
  const bool has_head = (heads.x | heads.y | heads.z | heads.w) != 0;
  const float own = run_from(0.0f).w;          // Once, to learn what this thread hands on,
  return run_from(carried_in(own, has_head));  // and again, from what it is handed.
}

/// Multiplies one tile in each block.
/// @param matrix     The matrix.
/// @param first_rows The row in which each tile begins.
/// @param x, y       The vector, and the results.
__global__ void __launch_bounds__(block_size)
    multiply(Csr matrix, const unsigned* first_rows, const float* x, float* y) {
  __shared__ __align__(16) float sums[slots];
  __shared__ __align__(4) unsigned char is_head[slots];
  uchar4& own_heads = reinterpret_cast<uchar4*>(is_head)[threadIdx.x];
  own_heads = {};
  __syncthreads();  // Any thread may mark a head in these slots, so they must be clear first.

  const Tile tile(matrix, first_rows);
  tile.for_each_row([&](unsigned, unsigned begin, unsigned end) {  // While the tile's loads are under way.
    if (begin < end) is_head[begin] = 1;
  });
  const float4 products = tile.multiply(x);
  __syncthreads();  // Each thread reads heads that others have marked.

  reinterpret_cast<float4*>(sums)[threadIdx.x] = scan_segments(products, own_heads);
  __syncthreads();  // A row's thread reads sums that other threads have made.

  // Each warp has scanned by itself, so a row has one piece in each warp that it touches.
  tile.store(y, [&](unsigned begin, unsigned end) {
    float sum = 0.0f;
    for (; end > begin; end = (end - 1) / slots_of_warp * slots_of_warp) sum += sums[end - 1];
    return sum;
  });
}

extern "C" void solve(const int* row_start, const int* column, const float* value, const float* x, float* y,
                      int rows, int /*cols*/, int nonzeros) {
  multiply_in_tiles(multiply, {row_start, column, value, rows, nonzeros}, x, y);
}
