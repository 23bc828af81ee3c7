/// @file
/// Where the rows are short, start on them at once, and balance only what turns out to need it.
///
/// The step before reads all of `row_start` before it can begin. With short rows that is a large part of the
/// data, and where they are even it buys nothing. Here a warp takes 32 rows, and scans their nonzeros in
/// chunks of 128. If there are more than a few chunks, it puts the rest on a work list, which a second kernel
/// deals out evenly. Matrices with longer rows, and small ones, still go to the step before.
///
/// Marks: balanced, coalesced, few-instructions, fills-gpu, full-warps.

/// Step 4 brings segmented_scan(), and its solve() under another name.
#define solve multiply_by_merge_path
#include "4_segmented_scan.cu"
#undef solve

#include "gpu/resident_blocks.hpp"

constexpr unsigned chunk_size = slots_per_warp;  ///< Nonzeros that a warp takes at a time.
constexpr unsigned own_chunks = 6;               ///< How many chunks of its rows a warp takes itself.
constexpr unsigned warps = 4;                    ///< In a block.
constexpr int short_rows = 8;                    ///< The longest average row for which this pays,
constexpr int many_rows = 100'000;               ///< and the fewest rows.

/// Nonzeros that were left for the second kernel.
struct alignas(8) Chunk {
  unsigned first_row;  ///< Of the 32 to which they belong.
  unsigned base;       ///< The first of them.
};

/// How long the work list is. The calls use the two counters alternately, and each zeroes the other one.
__device__ unsigned list_lengths[2];

/// The calling lane's row, and the nonzeros of its whole warp.
struct WarpRows {
  /// Reads where `row` lies. A row past the last is empty. All 32 lanes must call.
  __device__ WarpRows(const int* row_start, unsigned rows, unsigned row)
      : begin(__ldcs(row_start + min(row, rows))),
        end(__ldcs(row_start + min(row + 1, rows))),
        warp_begin(__shfl_sync(0xffffffff, begin, 0)),
        warp_end(__shfl_sync(0xffffffff, end, 31)) {}

  unsigned begin;       ///< The row's first nonzero.
  unsigned end;         ///< The one past its last.
  unsigned warp_begin;  ///< The warp's first nonzero.
  unsigned warp_end;    ///< The one past the warp's last.
};

/// What the chunk that begins at nonzero `base` adds to the calling lane's row. All 32 lanes must call.
__device__ float multiply_chunk(const int* column, const float* value, const float* __restrict__ x,
                                unsigned nonzeros, const WarpRows& mine, unsigned base) {
  __shared__ __align__(16) float sums[warps][chunk_size];
  __shared__ __align__(4) unsigned char is_head[warps][chunk_size];
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const unsigned from = max(mine.begin, base);
  const unsigned to = min(mine.end, base + chunk_size);

  const unsigned k = base + 4 * lane;
  const auto [columns, values] =
      k < mine.warp_end ? load_nonzeros(column, value, k, nonzeros) : FourNonzeros{};

  uchar4& own_heads = reinterpret_cast<uchar4*>(is_head[warp])[lane];
  own_heads = {};
  __syncwarp();  // Any lane may mark a head in these slots, so they must be clear first.
  if (from < to) is_head[warp][from - base] = 1;
  __syncwarp();  // Each lane reads heads that others have marked.

  // The aligned loads also bring a few nonzeros of other warps. A gather costs a whole sector, so skip those.
  const auto gather = [&](int col, unsigned i) {
    return mine.warp_begin <= i && i < mine.warp_end ? x[col] : 0.0f;
  };
  const float4 products{values.x * gather(columns.x, k), values.y * gather(columns.y, k + 1),
                        values.z * gather(columns.z, k + 2), values.w * gather(columns.w, k + 3)};
  reinterpret_cast<float4*>(sums[warp])[lane] = segmented_scan(products, own_heads);
  __syncwarp();  // A row's lane reads a slot that another has filled.
  return from < to ? sums[warp][to - 1 - base] : 0.0f;
}

/// Computes 32 elements of y in each warp, as far as its first few chunks go, and lists the other chunks.
/// @param row_start, column, value The matrix.
/// @param x, y The vector, and room for the results.
/// @param rows, nonzeros How many the matrix has.
/// @param list Room for the work list.
/// @param counter Which of `list_lengths` this call uses.
__global__ void __launch_bounds__(32 * warps)
    multiply_rows(const int* row_start, const int* column, const float* value, const float* __restrict__ x,
                  float* __restrict__ y, unsigned rows, unsigned nonzeros, Chunk* list, unsigned counter) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned lane = threadIdx.x % 32;
  if (row == 0) list_lengths[counter ^ 1] = 0;
  const WarpRows mine(row_start, rows, row);

  unsigned base = mine.warp_begin / alignment * alignment;
  const unsigned own_end = min(mine.warp_end, base + own_chunks * chunk_size);
  float sum = 0.0f;
#pragma unroll 1
  for (; base < own_end; base += chunk_size) sum += multiply_chunk(column, value, x, nonzeros, mine, base);
  if (row < rows) y[row] = sum;
  if (base >= mine.warp_end) return;

  // One atomic reserves the places for the whole warp.
  const unsigned chunks = warpschool::ceil_div(mine.warp_end - base, chunk_size);
  const unsigned place =
      __shfl_sync(0xffffffff, lane == 0 ? atomicAdd(&list_lengths[counter], chunks) : 0, 0);
  for (unsigned i = lane; i < chunks; i += 32) list[place + i] = {row - lane, base + i * chunk_size};
}

/// Adds the listed chunks to y, in a grid-stride loop. Its parameters are those of multiply_rows().
__global__ void __launch_bounds__(32 * warps)
    multiply_listed(const int* row_start, const int* column, const float* value, const float* __restrict__ x,
                    float* __restrict__ y, unsigned rows, unsigned nonzeros, Chunk* list, unsigned counter) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();  // Waits until all that multiply_rows() has written can be seen.
#endif
  const unsigned length = list_lengths[counter];
  for (unsigned i = blockIdx.x * warps + threadIdx.x / 32; i < length; i += gridDim.x * warps) {
    const Chunk chunk = list[i];
    const unsigned row = chunk.first_row + threadIdx.x % 32;
    const float sum = multiply_chunk(column, value, x, nonzeros, WarpRows(row_start, rows, row), chunk.base);
    if (sum != 0.0f) atomicAdd(&y[row], sum);
  }
}

/// Whether multiply_listed() was compiled with its wait, which GPUs have from the H100 on.
static bool waits_by_itself() {
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, multiply_listed));
  return attributes.ptxVersion >= 90;
}

extern "C" void solve(const int* row_start, const int* column, const float* value, const float* x, float* y,
                      int rows, int cols, int nonzeros) {
  if (rows < many_rows || nonzeros / rows > short_rows)
    return multiply_by_merge_path(row_start, column, value, x, y, rows, cols, nonzeros);

  // A warp may list one partly filled chunk, but only after taking several full ones itself.
  const unsigned most_chunks = warpschool::ceil_div(nonzeros, chunk_size);
  static warpschool::DeviceBuffer<Chunk> list;
  if (list.size() < most_chunks) list = warpschool::DeviceBuffer<Chunk>(most_chunks);
  static unsigned counter = 0;
  counter ^= 1;
  multiply_rows<<<warpschool::ceil_div(rows, 32 * warps), 32 * warps>>>(row_start, column, value, x, y, rows,
                                                                        nonzeros, list.data(), counter);

  // The list is often empty, and then its kernel costs only the launch. A programmatic dependent launch lets
  // the GPU prepare that while the first kernel ends.
  static const unsigned blocks = warpschool::resident_blocks(multiply_listed, 32 * warps);
  static const bool may_overlap = waits_by_itself();
  cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{
      .gridDim = blocks, .blockDim = 32 * warps, .attrs = &overlap, .numAttrs = may_overlap ? 1U : 0U};
  CUDA_CHECK(cudaLaunchKernelEx(&launch, multiply_listed, row_start, column, value, x, y, rows, nonzeros,
                                list.data(), counter));
}
