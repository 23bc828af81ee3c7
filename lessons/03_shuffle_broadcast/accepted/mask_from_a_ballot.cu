// expect: pass
/// @file
/// The other way to treat the last warp: lanes with no element leave, the mask names those that stay, and
/// nobody reads from a lane outside it.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned staying = __ballot_sync(0xffffffff, i < n);  // Taken while all 32 are still here.
  if (i >= n) return;
  const int last_lane = __popc(staying) - 1;
  broadcast[i] = __shfl_sync(staying, input[i], min(src_lane, last_lane));
  shifted[i] = __shfl_up_sync(staying, input[i], delta);
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 64 + 1, 64>>>(input, broadcast, shifted, src_lane, delta, n);
}
