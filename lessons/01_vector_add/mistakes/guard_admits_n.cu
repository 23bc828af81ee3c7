// expect: out-of-bounds
/// @file
/// The last element is n - 1. With `<=`, one thread too many gets through.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) c[i] = a[i] + b[i];  // <- here
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<(n - 1) / 256 + 1, 256>>>(a, b, c, n);
}
