// expect: wrong-answer
/// @file
/// Every lane stays, so the shuffles are sound. But when src_lane lies past the end, the contract asks for
/// the last element, and these lanes hold zero.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int mine = i < n ? input[i] : 0;
  const int2 got{__shfl_sync(0xffffffff, mine, src_lane), __shfl_up_sync(0xffffffff, mine, delta)};
  if (i < n) broadcast[i] = got.x;
  if (i < n) shifted[i] = got.y;
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 256 + 1, 256>>>(input, broadcast, shifted, src_lane, delta, n);
}
