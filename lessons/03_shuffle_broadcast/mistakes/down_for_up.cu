// expect: wrong-answer
/// @file
/// Each lane reads from a lower one, which sounds like "down". But a shuffle is named for the way the values
/// travel, and they travel up.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mine = input[min(i, n - 1)];
  if (const int got = __shfl_sync(0xffffffff, mine, src_lane); i < n) broadcast[i] = got;
  if (const int got = __shfl_down_sync(0xffffffff, mine, delta); i < n) shifted[i] = got;
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 256 + 1, 256>>>(input, broadcast, shifted, src_lane, delta, n);
}
