// expect: bad-pointer
/// @file
/// A helper tidies up after itself, and so returns a pointer to freed memory. On a GPU the values often
/// linger there, and the answer comes out right until something else is allocated.

__global__ void double_each(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 2.0f;  // <- here
}

float* upload(const float* host_values, size_t bytes) {
  float* values = nullptr;
  cudaMalloc(&values, bytes);
  cudaMemcpy(values, host_values, bytes, cudaMemcpyHostToDevice);
  cudaFree(values);  // <- here
  return values;
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = upload(host_input, n * sizeof(float));
  double_each<<<(n - 1) / 256 + 1, 256>>>(values, n);
  cudaDeviceSynchronize();
  cudaMemcpy(host_output, values, n * sizeof(float), cudaMemcpyDeviceToHost);
}
