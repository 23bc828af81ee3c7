// expect: unwritten-output
/// @file
/// The lanes below delta keep their value in a register, but `shifted` still needs it stored. The shuffle
/// already hands them their own value, so they need no special case.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int lane = threadIdx.x;
  const int i = blockIdx.x * 32 + lane;
  const int mine = input[min(i, n - 1)];
  if (const int got = __shfl_sync(0xffffffff, mine, src_lane); i < n) broadcast[i] = got;
  if (const int got = __shfl_up_sync(0xffffffff, mine, delta); i < n && lane >= delta) shifted[i] = got;
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 32 + 1, 32>>>(input, broadcast, shifted, src_lane, delta, n);
}
