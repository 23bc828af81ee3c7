// expect: pass
/// @file
/// Splits x into its positive and its negative part, one of which is zero. Unlike `fmaxf(x, alpha * x)`, this
/// holds for every alpha.

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = fmaxf(input[i], 0.0f) + alpha * fminf(input[i], 0.0f);
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 96 + 1, 96>>>(input, output, alpha, n);
}
