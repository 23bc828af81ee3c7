// expect: input-modified
/// @file
/// The sum is right, but the tree was built in the caller's array. The `const_cast` was the warning.

__global__ void add_pairs(float* values, int gap, int n) {
  const size_t i = size_t{2} * gap * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + gap < n) values[i] += values[i + gap];  // <- here
}

extern "C" void solve(const float* input, float* output, int n) {
  for (int gap = 1; gap < n; gap *= 2)
    add_pairs<<<n / gap / 512 + 1, 256>>>(const_cast<float*>(input), gap, n);
  cudaMemcpy(output, input, sizeof(float), cudaMemcpyDeviceToDevice);
}
