// expect: out-of-bounds
/// @file
/// The softmax keeps its row of scores in shared memory, so that it loads them only once. But the array has a
/// fixed size, and a row is as long as the sequence.
#include <cuda_bf16.h>

#include "gpu/all_reduce.cuh"
#include "gpu/bf16_vector.cuh"
#include "gpu/device_buffer.hpp"

using bf16 = __nv_bfloat16;  ///< A float of 16 bits.

constexpr int block_size = 128;       ///< The threads that share a row of scores.
constexpr int most_scores = 1 << 26;  ///< A longer problem is taken in batches of rows.

/// Multiplies a query by each key that it sees, and masks the others.
template <int HeadDim>
__global__ void find_scores(const bf16* __restrict__ q, const bf16* __restrict__ k,
                            float* __restrict__ scores, size_t first_row, int length, bool causal) {
  const size_t row = first_row + blockIdx.x;
  const int position = row % length;
  const int seen = causal ? position + 1 : length;
  __shared__ float query[HeadDim];
  if (threadIdx.x < HeadDim) query[threadIdx.x] = __bfloat162float(q[row * HeadDim + threadIdx.x]);
  __syncthreads();  // Every thread reads the whole query.

  float* own_scores = scores + blockIdx.x * length;
  for (int key = seen + threadIdx.x; key < length; key += block_size) own_scores[key] = -INFINITY;
  for (int key = threadIdx.x; key < seen; key += block_size) {
    const auto* vectors = warpschool::as_vectors<8>(k + (row - position + key) * HeadDim);
    float dot = 0;
    for (int i = 0; i < HeadDim / 8; ++i) {
      const warpschool::Floats<8> part = warpschool::to_floats(vectors[i]);
      for (int j = 0; j < 8; ++j) dot += query[8 * i + j] * part.at[j];
    }
    own_scores[key] = dot * rsqrtf(HeadDim);
  }
}

/// Replaces a row of scores by its softmax.
__global__ void softmax(float* scores, int length) {
  __shared__ float row[4096];  // Each thread reads only what it has written, so this needs no barrier.
  float* own_scores = scores + blockIdx.x * length;
  for (int key = threadIdx.x; key < length; key += block_size) row[key] = own_scores[key];  // <- here

  __shared__ float warp_maxima[32];
  float largest = -INFINITY;
  for (int key = threadIdx.x; key < length; key += block_size) largest = fmaxf(largest, row[key]);
  largest = warpschool::max_along_x(largest, warp_maxima);

  __shared__ float warp_sums[32];
  float sum = 0;
  for (int key = threadIdx.x; key < length; key += block_size) sum += __expf(row[key] - largest);
  sum = warpschool::sum_along_x(sum, warp_sums);

  for (int key = threadIdx.x; key < length; key += block_size)
    own_scores[key] = __expf(row[key] - largest) / sum;
}

/// Multiplies a row of weights by the head's values, with a thread for each pair of columns.
template <int HeadDim>
__global__ void weigh_values(const float* __restrict__ weights, const bf16* __restrict__ v,
                             bf16* __restrict__ output, size_t first_row, int length, bool causal) {
  const size_t row = first_row + blockIdx.x;
  const int seen = causal ? row % length + 1 : length;  // The other weights are 0.
  const float* own_weights = weights + blockIdx.x * length;
  const auto* pairs = warpschool::as_vectors<2>(v + (row - row % length) * HeadDim) + threadIdx.x;
  warpschool::Floats<2> sums{};
#pragma unroll 8
  for (int key = 0; key < seen; ++key, pairs += HeadDim / 2) {
    const warpschool::Floats<2> pair = warpschool::to_floats(*pairs);
    for (int j = 0; j < 2; ++j) sums.at[j] += own_weights[key] * pair.at[j];
  }
  warpschool::as_vectors<2>(output + row * HeadDim)[threadIdx.x] = warpschool::to_bf16(sums);
}

/// Runs the three kernels on each batch of rows.
template <int HeadDim>
void launch(const bf16* q, const bf16* k, const bf16* v, bf16* output, int heads, int length, bool causal) {
  const size_t rows = size_t{1} * heads * length;
  const size_t batch = min(rows, size_t{1} * warpschool::ceil_div(most_scores, length));
  warpschool::DeviceBuffer<float> scores(batch * length);
  for (size_t first_row = 0; first_row < rows; first_row += batch) {
    const unsigned blocks = min(batch, rows - first_row);
    find_scores<HeadDim><<<blocks, block_size>>>(q, k, scores.data(), first_row, length, causal);
    softmax<<<blocks, block_size>>>(scores.data(), length);
    weigh_values<HeadDim><<<blocks, HeadDim / 2>>>(scores.data(), v, output, first_row, length, causal);
  }
}

extern "C" void solve(const bf16* q, const bf16* k, const bf16* v, bf16* output, int heads, int length,
                      int head_dim, int causal) {
  (head_dim == 64 ? launch<64> : launch<128>)(q, k, v, output, heads, length, causal != 0);
}
