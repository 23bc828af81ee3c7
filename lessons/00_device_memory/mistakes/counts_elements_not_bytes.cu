// expect: out-of-bounds
/// @file
/// cudaMalloc and cudaMemcpy count bytes. Given n, they deal with a quarter of the array, and the kernel runs
/// off the end of that.

__global__ void double_each(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 2.0f;  // <- here
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = nullptr;
  cudaMalloc(&values, n);
  cudaMemcpy(values, host_input, n, cudaMemcpyHostToDevice);
  double_each<<<(n - 1) / 256 + 1, 256>>>(values, n);
  cudaMemcpy(host_output, values, n, cudaMemcpyDeviceToHost);
  cudaFree(values);
}
