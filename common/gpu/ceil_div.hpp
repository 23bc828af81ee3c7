/// @file
/// Division that rounds up: how many blocks cover n elements.
#pragma once

#include <cuda_runtime_api.h>

namespace warpschool {

/// How many groups of `size` it takes to hold `count` things.
///
/// The familiar `(count + size - 1) / size` overflows when `count` is near the largest value of its type.
/// This form cannot.
/// @param count Zero or more.
/// @param size  One or more.
template <typename Count, typename Size>
__host__ __device__ constexpr auto ceil_div(Count count, Size size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

}  // namespace warpschool
