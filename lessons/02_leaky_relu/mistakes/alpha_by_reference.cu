// expect: bad-pointer
/// @file
/// A reference is a pointer in disguise, and this one points into the host's stack. Pass scalars by value:
/// the launch copies them to the GPU.

__global__ void leaky_relu(const float* input, float* output, const float& alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = input[i] < 0.0f ? alpha * input[i] : input[i];  // <- here
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 256 + 1, 256>>>(input, output, alpha, n);
  cudaDeviceSynchronize();
}
