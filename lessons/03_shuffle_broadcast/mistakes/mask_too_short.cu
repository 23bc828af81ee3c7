// expect: warp-mask
/// @file
/// A mask has one bit for each lane, so a whole warp takes eight hexadecimal digits. With four, lanes 16 to
/// 31 call a shuffle that does not name them.

constexpr unsigned all_lanes = 0xffff;

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int from_source = __shfl_sync(all_lanes, input[min(i, n - 1)], src_lane);  // <- here
  if (i < n) broadcast[i] = from_source;
  const int from_below = __shfl_up_sync(all_lanes, input[min(i, n - 1)], delta);
  if (i < n) shifted[i] = from_below;
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 256 + 1, 256>>>(input, broadcast, shifted, src_lane, delta, n);
}
