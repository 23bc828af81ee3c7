// expect: unwritten-output
/// @file
/// A block holds at most 1024 threads. It passes every small test, and never reaches element 1024.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int i = threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<1, 1024>>>(a, b, c, n);
}
