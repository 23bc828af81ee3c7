/// @file
/// The shapes and the peers of lesson 13, prefix sum.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <cub/device/device_scan.cuh>

#include <climits>

#include "bench/reductions.cuh"
#include "lesson.hpp"

namespace warpschool::bench {

Shapes shapes() { return {.usual = {{1 << 20}, {10'000'000}, {1 << 28}}, .largest = {{INT_MAX}}}; }

Work work_for(const Shape& shape) {
  const int n = shape[0];
  Work work;
  auto* input = work.input<float>(n);
  auto* output = work.output<float>(n);
  for_each_index(n, [=] __device__(size_t i) { input[i] = random_whole(i); });
  work.call_with<decltype(solve)>(input, output, n);

  // No sum of these rounds. So if the first is right, and each follows from the one before, all are right.
  const auto follows = [=] __device__(size_t i) {
    return output[i] == (i == 0 ? 0.0f : output[i - 1] + input[i - 1]);
  };
  work.is_right = [=] { return holds_for_each_index(n, follows); };

  add_cub_peer(work, [=](void* scratch, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, input, output, n);
  });
  const auto with_thrust = [=] {
    thrust::exclusive_scan(thrust::cuda::par_nosync, input, input + n, output);
  };
  work.peers.push_back({thrust_name(), with_thrust});
  return work;
}

}  // namespace warpschool::bench
