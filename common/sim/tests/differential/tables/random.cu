/// @file
/// cuRAND's device API, whose generators are ordinary device code in its headers.
#include <curand_kernel.h>

#include "operations.cuh"

template <class State>
__global__ void draws(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  State state;
  curand_init(a, b % 2, c % 3, &state);  // XORWOW multiplies matrices to skip ahead, so the skips are short.
  EXACT(curand(&state));
  EXACT(curand(&state));
  EXACT(curand_uniform(&state));
  EXACT(curand_uniform_double(&state));
  NEAR(ulps(4, 0x1p-18), curand_normal(&state));
  EXACT(curand_normal_double(&state));
  NEAR(ulps(32), curand_log_normal(&state, 0, 0.5));
  EXACT(curand(&state));
}

__global__ void philox_far_ahead(Sheet sheet) {
  const auto [a, b, c] = operands<uint64_t>(sheet);
  curandStatePhilox4_32_10_t state;
  curand_init(a, b, c, &state);
  EXACT(curand4(&state).w);
  EXACT(curand_uniform4(&state).y);
}

int main() {
  RUN(draws<curandStateXORWOW_t>, int64);
  RUN(draws<curandStatePhilox4_32_10>, int64);
  RUN(philox_far_ahead, int64);
}
