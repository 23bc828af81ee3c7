// expect: assert
/// @file
/// `assert` works in a kernel too. This one states what is usual in neural networks, not what the contract
/// promises: alpha may be 0, or above 1.
#include <cassert>

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  assert(0.0f < alpha && alpha < 1.0f);  // <- here
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = fmaxf(input[i], alpha * input[i]);
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 256 + 1, 256>>>(input, output, alpha, n);
}
