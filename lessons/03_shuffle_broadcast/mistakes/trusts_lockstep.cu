// expect: data-race
/// @file
/// One lane posts its value in shared memory and the others read it at once. The lanes of a warp usually move
/// together, but nothing promises it: a `__syncwarp()` must lie between the two. A shuffle includes the wait.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  __shared__ int posted;
  const int i = blockIdx.x * 32 + threadIdx.x;
  const int mine = input[min(i, n - 1)];
  if (const int got = __shfl_up_sync(0xffffffff, mine, delta); i < n) shifted[i] = got;
  if (threadIdx.x == src_lane) posted = mine;  // <- here
  if (i < n) broadcast[i] = posted;            // <- here
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 32 + 1, 32>>>(input, broadcast, shifted, src_lane, delta, n);
}
