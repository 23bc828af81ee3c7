// expect: unwritten-output
/// @file
/// "Keep the value" still takes a store, because the output is another array and does not start as a copy.

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (const float x = input[i]; x < 0.0f) output[i] = alpha * x;
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 256 + 1, 256>>>(input, output, alpha, n);
}
