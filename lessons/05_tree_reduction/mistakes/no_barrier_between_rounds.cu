// expect: data-race
/// @file
/// Each round reads sums that other threads made in the round before. With no barrier, one warp may be a
/// round ahead of another, and add a value that is not finished.

__global__ void sum_in_one_block(const float* input, float* output, int n) {
  __shared__ float sums[256];
  const int t = threadIdx.x;
  sums[t] = 0.0f;
  for (int i = t; i < n; i += 256) sums[t] += input[i];
  __syncthreads();  // Protects the first round, and only that.
  for (int stride = 128; stride > 0; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];  // <- here
  }
  if (t == 0) *output = sums[0];
}

extern "C" void solve(const float* input, float* output, int n) {
  sum_in_one_block<<<1, 256>>>(input, output, n);
}
