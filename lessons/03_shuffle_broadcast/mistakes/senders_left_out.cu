// expect: warp-mask
/// @file
/// The lanes below delta receive nothing, so they skip the shuffle. But they are the ones that send: a lane's
/// value can be read only if that lane takes part.

__global__ void exchange(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = input[min(i, n - 1)];
  const int from_source = __shfl_sync(0xffffffff, value, src_lane);
  if (i % 32 >= delta) value = __shfl_up_sync(0xffffffff << delta, value, delta);  // <- here
  if (i < n) broadcast[i] = from_source;
  if (i < n) shifted[i] = value;
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  exchange<<<(n - 1) / 256 + 1, 256>>>(input, broadcast, shifted, src_lane, delta, n);
}
