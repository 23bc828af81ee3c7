// expect: out-of-bounds
/// @file
/// Threads come in whole blocks, so the last block has threads with no element. A GPU rarely notices: they
/// overwrite whatever lies after `c`, and the n sums are right.

__global__ void vector_add(const float* a, const float* b, float* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];  // <- here
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  vector_add<<<(n - 1) / 256 + 1, 256>>>(a, b, c);
}
