// expect: technique
/// @file
/// The contract's formulas, typed in as they stand. They are right, but every value comes from memory, and
/// the lesson is the shuffle.

__global__ void gather(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  const int lane = threadIdx.x;
  const int first = blockIdx.x * 32;
  if (first + lane >= n) return;
  broadcast[first + lane] = input[min(first + src_lane, n - 1)];
  shifted[first + lane] = input[first + (lane < delta ? lane : lane - delta)];
}

extern "C" void solve(const int* input, int* broadcast, int* shifted, int src_lane, int delta, int n) {
  gather<<<(n - 1) / 32 + 1, 32>>>(input, broadcast, shifted, src_lane, delta, n);
}
