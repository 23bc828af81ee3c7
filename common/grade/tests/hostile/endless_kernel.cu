/// @file
/// A kernel that waits for ever.
#include "leaky.cuh"

__global__ void spin(volatile float* out) {
  for (unsigned i = 0;; ++i) *out = i;
}

void solve(const float*, float* out, float, int) { spin<<<1, 1>>>(out); }
