// expect: uninitialized-read
/// @file
/// atomicAdd adds to what is there. Fresh device memory often happens to be zero, so this tends to work once.

__global__ void add_to_total(const float* input, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, input[i]);  // <- here
}

extern "C" void solve(const float* input, float* output, int n) {
  add_to_total<<<(n - 1) / 256 + 1, 256>>>(input, output, n);
}
