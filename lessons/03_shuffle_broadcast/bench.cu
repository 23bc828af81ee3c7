/// @file
/// The shapes of lesson 03, shuffle broadcast. No library does this, so the copy is the only yardstick.
#include <climits>

#include "bench/on_device.cuh"
#include "lesson.hpp"

namespace warpschool::bench {

Shapes shapes() { return {.usual = {{10'000'000}, {1 << 28}}, .largest = {{INT_MAX}}}; }

Work work_for(const Shape& shape) {
  const int n = shape[0];
  constexpr int src_lane = 5;
  constexpr int delta = 3;
  Work work;
  auto* input = work.input<int>(n);
  auto* broadcast = work.output<int>(n);
  auto* shifted = work.output<int>(n);
  for_each_index(n, [=] __device__(size_t i) { input[i] = static_cast<int>(random_bits(i)); });
  work.call_with<decltype(solve)>(input, broadcast, shifted, src_lane, delta, n);

  const auto has_moved = [=] __device__(size_t index) {
    const int i = static_cast<int>(index);
    return broadcast[i] == input[min(i / 32 * 32 + src_lane, n - 1)] &&
           shifted[i] == input[i % 32 >= delta ? i - delta : i];
  };
  work.is_right = [=] { return holds_for_each_index(n, has_moved); };
  return work;
}

}  // namespace warpschool::bench
