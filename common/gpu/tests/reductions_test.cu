/// @file
/// Tests of the device code in common/gpu, under each of its names. The simulator runs this program.
#include <cstdio>

#include "gpu/device_buffer.hpp"
#include "gpu/grid_reduce.cuh"
#include "gpu/philox.hpp"
#include "gpu/prefetch.cuh"

namespace ws = warpschool;

static_assert(std::is_same_v<ws::Mailboxes<float>, ws::GridPartials<float>>);
static_assert(ws::quads_in_turn == ws::float4s_per_tile);
static_assert(ws::Words<uint3>::count == 3);

__device__ ws::Mailboxes<uint3> partials;
__device__ int failures;

/// Counts and prints a condition that does not hold.
#define EXPECT(condition) \
  if (!(condition)) atomicAdd(&failures, 1), printf("line %d: %s\n", __LINE__, #condition)

__device__ bool operator==(uint3 a, uint3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/// A maximum that reduces a warp in its own way, and adds 1000 to show that it was asked.
struct MarkedMaximum {
  __device__ int operator()(int a, int b) const { return max(a, b); }
  __device__ int across_warp(int value) const { return __shfl_sync(0xffffffff, value, 31) + 1000; }
};

__global__ void reduce_in_a_block() {
  const int t = threadIdx.x;
  const int warp = ws::warp_reduce(t, ws::Plus{});
  const int eight_lanes = ws::warp_reduce<8>(t % 8, ws::Plus{});
  const int marked = ws::warp_reduce(t, MarkedMaximum{});
  const int block = ws::block_reduce(t, ws::Plus{});
  EXPECT(t != 0 || (warp == 496 && eight_lanes == 28 && marked == 1031 && block == 511 * 256));
}

/// A sum, a maximum and a word that is always zero, which must not be taken for a flag that is not set.
__global__ void reduce_in_a_grid(unsigned added, int* finishes) {
  const unsigned threads = gridDim.x * blockDim.x;
  const uint3 mine{added, blockIdx.x * blockDim.x + threadIdx.x, 0};
  const auto op = [](uint3 a, uint3 b) { return uint3{a.x + b.x, max(a.y, b.y), a.z + b.z}; };
  ws::grid_reduce(partials, mine, op, [=](uint3 all) {
    EXPECT((all == uint3{added * threads, threads - 1, 0}));
    ++*finishes;
  });
}

__global__ void use_other_names(const volatile int* address) {
  partials.post(3, {1, 0, 2});
  EXPECT((partials.take(3) == uint3{1, 0, 2}));
  partials.publish(3, {0, 5, 0});
  EXPECT((partials.collect(3) == uint3{0, 5, 0}));
  EXPECT(ws::random_quad(7, 9).w == ws::four_random_words(7, 9).w);
  ws::prefetch(address);
}

int main() try {
  ws::DeviceBuffer<int> finishes(1);
  CUDA_CHECK(cudaMemset(finishes.data(), 0, finishes.bytes()));
  reduce_in_a_block<<<1, ws::reduction_threads>>>();
  use_other_names<<<1, 1>>>(finishes.data());

  // Each launch has other values, so a partial result that is left from the one before would show.
  unsigned added = 0;
  for (const int blocks : {1, 5, 2, 515})
    reduce_in_a_grid<<<blocks, ws::reduction_threads>>>(++added, finishes.data());

  int finished = 0;
  int failed = 0;
  finishes.copy_to_host(&finished, 1);
  CUDA_CHECK(cudaMemcpyFromSymbol(&failed, failures, sizeof(failed)));
  const int sms = ws::device_attribute(cudaDevAttrMultiProcessorCount);
  const int threads_per_sm = ws::device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  const bool fills_each_sm = ws::resident_blocks(reduce_in_a_block, 512) == sms * (threads_per_sm / 512);
  return failed == 0 && finished == 4 && fills_each_sm ? 0 : 1;
} catch (const ws::CudaError& error) {
  std::puts(error.what());
  return 1;
}
