// expect: pass
/// @file
/// A grid of fixed size covers any n if each thread takes every (size of the grid)th element.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const unsigned threads = gridDim.x * blockDim.x;
  // Unsigned, because the step past the last element may go beyond what an int holds.
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<120, 192>>>(a, b, c, n);
}
