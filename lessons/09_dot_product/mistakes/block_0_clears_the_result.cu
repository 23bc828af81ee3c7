// expect: wrong-answer
/// @file
/// Every access to the result is atomic, so nothing races. But block 0 need not run first, and it wipes out
/// whatever the others have added by then.

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) atomicExch(result, 0.0f);
  __syncthreads();  // This orders the clearing only before the additions of block 0.
  if (i < n) atomicAdd(result, a[i] * b[i]);
}

extern "C" void solve(const float* a, const float* b, float* result, int n) {
  add_products<<<(n - 1) / 256 + 1, 256>>>(a, b, result, n);
}
