/// @file
/// The shapes and the peers of lesson 02, leaky ReLU.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <cfloat>
#include <climits>

#include "bench/cub_transform.cuh"
#include "bench/on_device.cuh"
#include "bench/peers.hpp"
#include "lesson.hpp"

namespace warpschool::bench {

/// The lesson's function, in the form that the libraries take.
struct Leaky {
  float alpha;  ///< The slope below zero.

  /// Applies it to one value.
  __host__ __device__ float operator()(float x) const { return x >= 0.0f ? x : alpha * x; }
};

Shapes shapes() { return {.usual = {{10'000'000}, {1 << 28}}, .largest = {{INT_MAX}}}; }

Work work_for(const Shape& shape) {
  const int n = shape[0];
  const Leaky leaky{0.1f};
  Work work;
  auto* input = work.input<float>(n);
  auto* output = work.output<float>(n);
  for_each_index(n, [=] __device__(size_t i) { input[i] = random_real(i, 10); });
  work.call_with<decltype(solve)>(input, output, leaky.alpha, n);

  const auto is_close = [=] __device__(size_t i) {
    return fabsf(output[i] - leaky(input[i])) <= 2 * FLT_EPSILON * fabsf(input[i]);  // As in test.cpp.
  };
  work.is_right = [=] { return holds_for_each_index(n, is_close); };

  add_cub_transform(work, leaky, n, output, input);
  const auto with_thrust = [=] {
    thrust::transform(thrust::cuda::par_nosync, input, input + n, output, leaky);
  };
  work.peers.push_back({thrust_name(), with_thrust});
  return work;
}

}  // namespace warpschool::bench
