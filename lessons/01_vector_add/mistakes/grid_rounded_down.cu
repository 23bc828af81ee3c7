// expect: invalid-launch
/// @file
/// Integer division rounds down. That drops the last, partly filled block; and below 256 elements it asks for
/// no blocks at all, which CUDA refuses.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<n / 256, 256>>>(a, b, c, n);  // <- here
}
