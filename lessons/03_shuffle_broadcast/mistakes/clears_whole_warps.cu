// expect: api-error
/// @file
/// The threads are rounded up to whole warps, but the arrays are not. A runtime call can overrun one as well
/// as a kernel can; and an output whose every element is stored needs no clearing.

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int warps = (n - 1) / 32 + 1;
  cudaMemset(broadcast, 0, warps * 32 * sizeof(int));  // <- here
  // The launch would follow.
}
