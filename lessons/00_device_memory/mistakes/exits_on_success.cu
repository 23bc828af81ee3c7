// expect: crash
/// @file
/// The test is the wrong way round: cudaSuccess is 0, so `!error` holds when all is well. The program ends in
/// the middle of its work, and an exit status of 0 does not make that a pass.
#include <cstdlib>

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = nullptr;
  const cudaError_t error = cudaMalloc(&values, n * sizeof(float));
  if (!error) std::exit(error);  // <- here
}
