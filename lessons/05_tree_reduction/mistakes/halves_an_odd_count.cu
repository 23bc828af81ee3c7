// expect: wrong-answer
/// @file
/// Half of 3 is 1, so the third value is never added. Halving covers everything only from a power of two:
/// keep the tree full, and pad it with zeros.

__global__ void sum_in_one_block(const float* input, float* output, int n) {
  __shared__ float sums[256];
  const int t = threadIdx.x;
  float mine = 0.0f;
  for (int i = t; i < n; i += blockDim.x) mine += input[i];
  sums[t] = mine;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();  // This round reads what other threads stored before it.
    if (t < stride) sums[t] += sums[t + stride];
  }
  if (t == 0) *output = sums[0];
}

extern "C" void solve(const float* input, float* output, int n) {
  sum_in_one_block<<<1, min(n, 256)>>>(input, output, n);
}
