/// @file
/// The shapes and the peers of lesson 01, vector add.
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

#include <climits>

#include "bench/cub_transform.cuh"
#include "bench/on_device.cuh"
#include "bench/peers.hpp"
#include "lesson.hpp"

namespace warpschool::bench {

Shapes shapes() { return {.usual = {{10'000'000}, {1 << 28}}, .largest = {{INT_MAX}}}; }

Work work_for(const Shape& shape) {
  const int n = shape[0];
  Work work;
  auto* a = work.input<float>(n);
  auto* b = work.input<float>(n);
  auto* c = work.output<float>(n);
  for_each_index(n, [=] __device__(size_t i) {
    a[i] = random_real(2 * i, 100);
    b[i] = random_real(2 * i + 1, 100);
  });
  work.call_with<decltype(solve)>(a, b, c, n);

  const auto is_sum = [=] __device__(size_t i) { return c[i] == a[i] + b[i]; };
  work.is_right = [=] { return holds_for_each_index(n, is_sum); };

  const cuda::std::plus<float> plus;
  add_cub_transform(work, plus, n, c, a, b);
  const auto with_thrust = [=] { thrust::transform(thrust::cuda::par_nosync, a, a + n, b, c, plus); };
  work.peers.push_back({thrust_name(), with_thrust});
  add_cublas_vector_add(work, a, b, c, n);
  return work;
}

}  // namespace warpschool::bench
