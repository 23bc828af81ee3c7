/// @file
/// Leaky ReLU: keep each non-negative value, and scale each negative one by alpha.
///
/// Marks: fills-gpu, coalesced, full-warps.

/// Computes one result in each thread. The grid must have at least n threads.
__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float x = input[i];
  output[i] = x >= 0.0f ? x : alpha * x;  // One store for both signs, so no element is left out.
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  constexpr int block_size = 256;
  leaky_relu<<<(n - 1) / block_size + 1, block_size>>>(input, output, alpha, n);
}
