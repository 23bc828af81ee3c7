// expect: bad-pointer
/// @file
/// A host pointer and a device pointer have the same type, so this compiles. But these addresses are in the
/// host's memory, which most GPUs cannot reach.

__global__ void double_each(const float* input, float* output, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = 2.0f * input[i];  // <- here
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  double_each<<<(n - 1) / 256 + 1, 256>>>(host_input, host_output, n);
  cudaDeviceSynchronize();
}
