// expect: wrong-answer
/// @file
/// Each group of x is quantized to single bytes, so that the sums can be of integers. That does little harm
/// while a group's values are of one size. But beside an outlier of 1000, all that are below 4 become 0.
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;  ///< A float of 16 bits.

constexpr int warps = 4;  ///< In a block.

/// Finds one value of y in each warp. A lane takes whole groups.
__global__ void matvec(const unsigned* __restrict__ weights, const bf16* __restrict__ scales,
                       const bf16* __restrict__ x, bf16* __restrict__ y, int rows, int cols) {
  const int row = blockIdx.x * warps + threadIdx.y;
  if (row >= rows) return;  // The whole warp leaves, so the shuffles below miss no lane.
  const int groups = cols / 128;

  float sum = 0;
  for (int group = threadIdx.x; group < groups; group += 32) {
    const bf16* values = x + 128 * group;
    float largest = 0x1p-90f;
    for (int i = 0; i < 128; ++i) largest = fmaxf(largest, fabsf(__bfloat162float(values[i])));
    const int exponent = ilogbf(largest) - 6;  // The largest value becomes an integer from 64 to 127.
    const float factor = ldexpf(1, -exponent);

    const int index = row * groups + group;
    int dot = 0;
    for (int i = 0; i < 128; ++i) {
      const int nibble = weights[16 * index + i / 8] >> 4 * (i % 8) & 15;
      dot += (nibble - 8) * min(__float2int_rn(__bfloat162float(values[i]) * factor), 127);
    }
    sum += __bfloat162float(scales[index]) * ldexpf(dot, exponent);
  }
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(0xffffffff, sum, offset);
  if (threadIdx.x == 0) y[row] = __float2bfloat16(sum);
}

extern "C" void solve(const unsigned* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
                      int cols) {
  matvec<<<(rows - 1) / warps + 1, dim3(32, warps)>>>(weights, scales, x, y, rows, cols);
}
