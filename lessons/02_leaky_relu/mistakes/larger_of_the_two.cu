// expect: wrong-answer
/// @file
/// The larger of x and alpha * x is the right one only while alpha is at most 1. Above that, it is the wrong
/// one on both sides of zero.

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = fmaxf(input[i], alpha * input[i]);
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 256 + 1, 256>>>(input, output, alpha, n);
}
