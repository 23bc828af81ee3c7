// expect: out-of-bounds
/// @file
/// Reading past the end is a fault too. The optimiser happens to move these loads behind the guard, so only a
/// debug build shows it; that is why both builds are checked.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = a[i] + b[i];  // <- here
  if (i < n) c[i] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<(n - 1) / 256 + 1, 256>>>(a, b, c, n);
}
