// expect: data-race
/// @file
/// Blocks run in any order, so block 0 may clear the total after others have added to it. Clear it before the
/// launch.

__global__ void add_to_total(const float* input, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) *total = 0.0f;              // <- here
  __syncthreads();                        // Holds back the rest of block 0, and no other block.
  if (i < n) atomicAdd(total, input[i]);  // <- here
}

extern "C" void solve(const float* input, float* output, int n) {
  add_to_total<<<(n - 1) / 256 + 1, 256>>>(input, output, n);
}
