// expect: data-race
/// @file
/// Old tutorials drop the barriers within one warp and write `volatile`. That relied on lanes moving in
/// lockstep, which GPUs have not promised since 2017. Use `__syncwarp()`, or shuffles.

__global__ void sum_in_one_warp(const float* input, float* output, int n) {
  __shared__ volatile float sums[32];
  const int lane = threadIdx.x;
  float mine = 0.0f;
  for (int i = lane; i < n; i += 32) mine += input[i];
  sums[lane] = mine;
  __syncwarp();  // Protects the first round, and only that.
  for (int stride = 16; lane < stride; stride /= 2) sums[lane] = sums[lane] + sums[lane + stride];  // <- here
  if (lane == 0) *output = sums[0];
}

extern "C" void solve(const float* input, float* output, int n) {
  sum_in_one_warp<<<1, 32>>>(input, output, n);
}
