// expect: api-error
/// @file
/// The threads are rounded up to whole warps, but the arrays are not. So this call asks for more than there
/// is, and fails unnoticed. An output whose every element is stored needs no clearing anyway.

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int warps = (n - 1) / 32 + 1;
  cudaMemset(broadcast, 0, warps * 32 * sizeof(int));  // <- here
  // The launch would follow.
}
