// expect: timeout
/// @file
/// Rounding up takes care of odd counts, but half of 1, rounded up, is 1 again. The loop should end at one
/// value, not at none.

__global__ void sum_in_one_warp(const float* input, float* output, int n) {
  const int lane = threadIdx.x;
  float sum = 0.0f;
  for (int i = lane; i < n; i += 32) sum += input[i];
  for (int count = min(n, 32); count > 0; count = (count + 1) / 2) {  // <- here
    const int half = (count + 1) / 2;                                 // <- here
    const float other = __shfl_down_sync(0xffffffff, sum, half);      // <- here
    if (lane + half < count) sum += other;                            // <- here
  }
  if (lane == 0) *output = sum;
}

extern "C" void solve(const float* input, float* output, int n) {
  sum_in_one_warp<<<1, 32>>>(input, output, n);
}
