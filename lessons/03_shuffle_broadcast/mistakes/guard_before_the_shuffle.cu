// expect: warp-mask
/// @file
/// The guard of lesson 01 sends lanes away before the shuffle. In the last warp src_lane may be one of them,
/// and what is read from a lane that has gone is undefined.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
    broadcast[i] = __shfl_sync(0xffffffff, input[i], src_lane);  // <- here
    shifted[i] = __shfl_up_sync(0xffffffff, input[i], delta);
  }
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 256 + 1, 256>>>(input, broadcast, shifted, src_lane, delta, n);
}
