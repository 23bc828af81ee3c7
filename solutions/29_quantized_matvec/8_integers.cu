/// @file
/// Multiply integers, with x cut into four digits of a byte each.
///
/// A tensor core also takes signed bytes, and a word of weights becomes eight of those in three instructions.
/// Each group of x becomes integers of 32 bits, whose digits fill the rows of the second factor that the step
/// before wasted. A warp now takes 256 columns of 16 rows, so it prepares its own x and has one scale for
/// each lane.
///
/// Marks: wide, few-loads, few-conversions, tensor-cores.
#include "chunk.cuh"
#include "gpu/async_copy.cuh"

constexpr unsigned all_lanes = 0xffffffff;  ///< For the shuffles.

/// Each byte's upper nibble, as the signed byte 16 * (nibble - 8). To flip its top bit is to subtract 128.
__device__ unsigned upper_nibbles(unsigned word) { return and_xor(word, 0xf0f0f0f0, 0x80808080); }

/// 2 to a power from -126 to 127.
__device__ float power_of_two(int exponent) { return __int_as_float((exponent + 127) << 23); }

/// Rounds to an integer, and writes that in base 256 with digits from -128 to 127. Adding 128 to each lower
/// byte makes the carries, and flipping its top bit takes the 128 away again.
__device__ unsigned to_digits(float value) { return (__float2int_rn(value) + 0x808080) ^ 0x808080; }

/// The same byte of `words[0]`, `words[2]`, `words[4]` and `words[6]`.
__device__ unsigned gather(const unsigned* words, int byte) {
  const unsigned pairs = byte < 2 ? 0x5140 : 0x7362;  // Two values of `byte` share the inner permutations.
  return __byte_perm(__byte_perm(words[0], words[2], pairs), __byte_perm(words[4], words[6], pairs),
                     byte % 2 == 0 ? 0x5410 : 0x7632);
}

/// Of two lanes that differ in `bit`, the lower gets the sum of both `first`, and the higher of both
/// `second`.
__device__ float reduce_scatter(float first, float second, unsigned bit) {
  const bool is_higher = (threadIdx.x & bit) != 0;
  return (is_higher ? second : first) + __shfl_xor_sync(all_lanes, is_higher ? first : second, bit);
}

/// A block has 16 rows, and its warps lie side by side along them. Each load is two groups of four rows.
template <int Warps>
__global__ void __launch_bounds__(32 * Warps, 32 / Warps)
    matvec(const Chunk* weights, const bf16* scales, const Vector* x, bf16* y, unsigned rows,
           unsigned chunks) {
  __shared__ Vector copied[32 * Warps];
  // For each half of a chunk, the digits that each lane passes to `mma`. The padding avoids bank conflicts.
  __shared__ uint4 digits[Warps][2][32 + 4];
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = threadIdx.x / 32;
  const unsigned group = lane / 4 % 2;  // That of this lane's chunks, of the warp's two.
  const unsigned top = 16 * blockIdx.x;
  const unsigned last = rows * chunks - 1;

  float sum = 0;
  unsigned first = 0;
#pragma unroll 1
  do {
    cp_async_16(&copied[threadIdx.x], x + 4 * first + threadIdx.x, 4 * first + threadIdx.x < 4 * chunks);
    cp_async_commit_group();

    // Past the end of a row x is zeros, so any weights will do.
    const unsigned index = (top + lane / 8) * chunks + first + 8 * warp + lane % 8;
    const bf16 scale = scales[min(index + lane % 4 * 4 * chunks, last) / 4];  // That of `packed[lane % 4]`.
    Chunk packed[4];
#pragma unroll
    for (int r = 0; r < 4; ++r) packed[r] = load_once(weights + min(index + r * 4 * chunks, last));
    __syncwarp();  // Every lane has read the last digits. And ptxas cannot move those loads behind the wait.

    // Each half of the warp has one group of x, and scales its largest value to at least 2^29.
    cp_async_wait_group<0>();
    const Floats<8> values = to_floats(copied[threadIdx.x]);
    float largest = 0x1p-90f;  // For the range of power_of_two(). So x below 2^-120 counts as 0.
#pragma unroll
    for (const float value : values.at) largest = fmaxf(largest, fabsf(value));
#pragma unroll
    for (int offset = 1; offset < 16; offset *= 2)
      largest = fmaxf(largest, __shfl_xor_sync(all_lanes, largest, offset));
    const int exponent = (__float_as_int(largest) >> 23) - 127 - 29;
    unsigned integers[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) integers[i] = to_digits(values.at[i] * power_of_two(-exponent));
#pragma unroll
    for (int digit = 0; digit < 4; ++digit) {
      // Lane 8 * digit + c needs this digit of chunk c: for each word, the even columns' and the odd ones'.
      auto* words = reinterpret_cast<uint2*>(&digits[warp][lane / 2 % 2][8 * digit + lane / 4]);
      words[lane % 2] = {gather(integers, digit), gather(integers + 1, digit)};
    }
    // This lane's results will be those of digit `lane % 4`, with weights that are 2^4 times too large.
    const float unit = power_of_two(__shfl_sync(all_lanes, exponent, 16 * group) + 8 * (lane % 4) - 4);
    __syncwarp();  // Below, each lane reads digits that four others wrote.

    // This branch also keeps ptxas from unpacking the weights, and so waiting for them, before x is ready.
    if (first + 8 * warp < chunks) {
      const uint4 low = digits[warp][0][lane];
      const uint4 high = digits[warp][1][lane];
      const uint2 b[4] = {{low.x, low.y}, {low.z, low.w}, {high.x, high.y}, {high.z, high.w}};
      float terms[4];
#pragma unroll
      for (int r = 0; r < 4; r += 2) {
        int dots[4] = {};
#pragma unroll
        for (int word = 0; word < 4; ++word) {
          const unsigned upper = packed[r].words[word];
          const unsigned lower = packed[r + 1].words[word];
          mma_m16n8k32(dots,
                       {upper_nibbles(upper << 4), upper_nibbles(lower << 4), upper_nibbles(upper),
                        upper_nibbles(lower)},
                       b[word].x, b[word].y);
        }
        terms[r] = unit * static_cast<float>(group == 0 ? dots[0] : dots[1]);
        terms[r + 1] = unit * static_cast<float>(group == 0 ? dots[2] : dots[3]);
      }
      // Four lanes have the four digits' terms. Each ends with their sum for `packed[lane % 4]`.
      sum += __bfloat162float(scale) *
             reduce_scatter(reduce_scatter(terms[0], terms[1], 1), reduce_scatter(terms[2], terms[3], 1), 2);
    }
    first += 8 * Warps;
  } while (first < chunks);

  alignas(16)
      __shared__ float parts[16][2 * Warps + 4];  // Padded, so that the rows begin in different banks.
  parts[lane % 4 * 4 + lane / 8][2 * warp + group] = sum;
  __syncthreads();  // Below, one thread reads every warp's parts of a row.
  const unsigned row = top + threadIdx.x;
  if (threadIdx.x >= 16 || row >= rows) return;
  float sums[4] =
      {};  // The kernel ends with these additions, and four chains of them take less time than one.
#pragma unroll
  for (int i = 0; i < 2 * Warps; ++i) sums[i % 4] += parts[threadIdx.x][i];
  y[row] = __float2bfloat16((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

extern "C" void solve(const unsigned* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
                      int cols) {
  const int warps = cols > 2048 ? 16 : cols > 256 ? 4 : 1;
  const auto kernel = warps == 16 ? matvec<16> : warps == 4 ? matvec<4> : matvec<1>;
  kernel<<<ceil_div(rows, 16), 32 * warps>>>(as_chunks(weights), scales, as_vectors<8>(x), y, rows,
                                             cols / 32);
}
