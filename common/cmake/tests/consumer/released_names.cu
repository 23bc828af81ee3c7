/// @file
/// Uses every public name that common/gpu had in the release 3daff04, on which it built and exited with 0. It
/// must go on doing so without an edit.
#include <vector>

#include "gpu/block_reduce.cuh"
#include "gpu/ceil_div.hpp"
#include "gpu/check.hpp"
#include "gpu/device_buffer.hpp"
#include "gpu/for_each_element.cuh"
#include "gpu/grid_reduce.cuh"
#include "gpu/philox.hpp"
#include "gpu/prefetch.cuh"
#include "gpu/resident_blocks.hpp"

using namespace warpschool;

static_assert(quads_in_turn == reduction_threads * loads_in_flight && largest_grid == 2048);
static_assert(ceil_div(7, 2) == 4 && Words<double>::count == 2);

__device__ Mailboxes<float> mailboxes;

__global__ void sum(const float* input, float* output, int n) {
  prefetch(input);
  float own = 0;
  for_each_element({input}, n, [&](unsigned, const float* x) { own += x[0]; });
  grid_reduce(mailboxes, own, Plus{}, [&](float total) { output[0] = total; });
}

__global__ void count_threads(float* output) {
  const float in_warp = warp_reduce(Words<float>::of(1).value(), Plus{});
  const float in_block = block_reduce(1.0F, Plus{});
  if (threadIdx.x != 0) return;
  mailboxes.post(0, in_warp + in_block);
  output[1] = mailboxes.collect(0);
}

bool throws_cuda_error() {
  try {
    throw_if_failed(cudaErrorInvalidValue, "a call", __FILE__, __LINE__);
  } catch (const CudaError& error) {
    return error.code() == cudaErrorInvalidValue && error.what()[0] != '\0';
  }
  return false;
}

int main() {
  constexpr int n = 20001;
  std::vector<float> values(n, 1);
  DeviceBuffer<float> input(n);
  DeviceBuffer<float> output(2);
  input.copy_from_host(values.data(), input.size());
  sum<<<grid_for<sum>(n), reduction_threads>>>(input.data(), output.data(), n);
  count_threads<<<1, reduction_threads>>>(output.data());
  CUDA_CHECK(cudaDeviceSynchronize());
  output.copy_to_host(values.data(), 2);

  const bool sums_are_right = values[0] == n && values[1] == 32 + reduction_threads && output.bytes() == 8;
  const bool words_are_right = philox({}, {}).x == 0x6627e8d5 && random_quad(5, 1).y == random_word(5, 5) &&
                               upper_half(1U << 31, 4) == 2;
  const bool card_is_full =
      resident_blocks(sum, reduction_threads) >= device_attribute(cudaDevAttrMultiProcessorCount);
  return sums_are_right && words_are_right && card_is_full && throws_cuda_error() ? 0 : 1;
}
