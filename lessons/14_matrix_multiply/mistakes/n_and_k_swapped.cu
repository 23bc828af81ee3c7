// expect: out-of-bounds
/// @file
/// A right answer on LeetGPU, where A is M by N and B is N by K. Here, as in BLAS, k is the length of the
/// sums.

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m * k) return;
  float sum = 0.0f;
  for (int j = 0; j < n; ++j) sum += a[i / k * n + j] * b[j * k + i % k];  // <- here
  c[i] = sum;                                                              // <- here
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<(m * k - 1) / 256 + 1, 256>>>(a, b, c, m, n, k);
}
