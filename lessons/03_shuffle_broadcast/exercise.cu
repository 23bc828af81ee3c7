/// @file
/// Shuffle broadcast: pass values between the 32 lanes of a warp, without going through memory.

/// Loads one element in each thread, and gets both of the thread's results from other lanes.
/// @param input     The n values, in device memory.
/// @param broadcast Gets, for each element, the value of lane src_lane of its warp; or the last value of all,
///                  if that lane lies past the end.
/// @param shifted   Gets, for each element, the value from delta lanes below; or its own, if there is none.
/// @param src_lane  0 to 31.
/// @param delta     0 to 31.
/// @param n         How many values there are. It need not be a multiple of 32.
__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  // TODO: Load one value, shuffle it twice, and store the two results.
  //       In the last warp, src_lane may be a lane that has no element.
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  constexpr int block_size = 256;  // A multiple of 32, so element i falls to lane i % 32.
  exchange<<<(n - 1) / block_size + 1, block_size>>>(input, broadcast, shifted, src_lane, delta, n);
}
