// expect: barrier-divergence
/// @file
/// A barrier is for the whole block, and all must reach the same one. Here the threads that add wait at one,
/// and those that rest at another.

__global__ void sum_in_one_block(const float* input, float* output, int n) {
  __shared__ float sums[256];
  float mine = 0.0f;
  for (int i = threadIdx.x; i < n; i += 256) mine += input[i];
  for (int stride = 128; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) {
      __syncthreads();  // <- here
      mine += sums[threadIdx.x + stride];
    } else {
      sums[threadIdx.x] = mine;
      __syncthreads();  // <- here
    }
    __syncthreads();  // The next round writes over what this one read.
  }
  if (threadIdx.x == 0) *output = mine;
}

extern "C" void solve(const float* input, float* output, int n) {
  sum_in_one_block<<<1, 256>>>(input, output, n);
}
