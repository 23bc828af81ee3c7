// expect: compile-error
/// @file
/// A `__global__` function is launched, not called: without `<<<blocks, threads>>>` nothing says how many
/// threads should run it.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add(a, b, c, n);  // <- here
}
