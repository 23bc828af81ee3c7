/// @file
/// The shapes and the peers of lesson 05, tree reduction.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <cub/device/device_reduce.cuh>

#include <climits>
#include <memory>

#include "bench/on_device.cuh"
#include "bench/peers.hpp"
#include "lesson.hpp"

namespace warpschool::bench {

Shapes shapes() { return {.usual = {{1 << 20}, {10'000'000}, {1 << 28}}, .largest = {{INT_MAX}}}; }

/// A whole number from -8 to 8, but not 0. The signs cancel, so partial sums stay far below 2^24 and never
/// round. Every order then gives exactly the same sum, and one lost element shows among billions.
__device__ int value_at(size_t i) {
  const int value = static_cast<int>(random_bits(i) % 16) - 8;
  return value >= 0 ? value + 1 : value;
}

Work work_for(const Shape& shape) {
  const int n = shape[0];
  Work work;
  auto* input = work.input<float>(n);
  auto* output = work.output<float>(1);
  auto* total = work.scratch<int>(1);
  CUDA_CHECK(cudaMemset(total, 0, sizeof(int)));
  for_each_index(n, [=] __device__(size_t i) {
    input[i] = value_at(i);
    atomicAdd(total, value_at(i));
  });
  work.call_with<decltype(solve)>(input, output, n);

  const auto is_total = [=] __device__(size_t) { return *output == *total; };
  work.is_right = [=] { return holds_for_each_index(1, is_total); };

  // CUB's caller provides the scratch memory, so allocating it is not timed.
  size_t bytes = 0;
  CUDA_CHECK(cub::DeviceReduce::Sum(nullptr, bytes, input, output, n));
  void* scratch = work.scratch<std::byte>(bytes);
  const auto with_cub = [=]() mutable {
    CUDA_CHECK(cub::DeviceReduce::Sum(scratch, bytes, input, output, n));
  };
  work.peers.push_back({versioned("CUB", CUB_MAJOR_VERSION, CUB_MINOR_VERSION), with_cub});

  // Thrust allocates for itself and brings the sum to the host, and both are part of its time.
  const auto sum = std::make_shared<float>();
  work.peers.push_back(
      {versioned("Thrust", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION),
       [=] { *sum = thrust::reduce(thrust::device, input, input + n); },
       [=] { CUDA_CHECK(cudaMemcpy(output, sum.get(), sizeof(float), cudaMemcpyHostToDevice)); }});
  return work;
}

}  // namespace warpschool::bench
