// expect: data-race
/// @file
/// Block 1 should begin at element 256, but begins at element 1. So the blocks write over one another, and
/// the end of the array gets no thread.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // <- here
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<(n - 1) / 256 + 1, 256>>>(a, b, c, n);
}
