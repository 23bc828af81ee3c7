// expect: invalid-launch
/// @file
/// The order is `<<<blocks, threads>>>`. Swapped, the product is the same and small arrays come out right,
/// until the "block" outgrows 1024 threads and the kernel silently does not run.

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = input[i] * (input[i] < 0.0f ? alpha : 1.0f);
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<256, (n - 1) / 256 + 1>>>(input, output, alpha, n);  // <- here
}
