// expect: pass
/// @file
/// Each warp runs its tree in registers, and adds its sum to the output atomically. The order of those
/// additions varies, so the last digits may differ from run to run.

__global__ void add_to_total(const float* input, float* total, int n) {
  float sum = 0.0f;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += input[i];
  for (int stride = 16; stride > 0; stride /= 2) sum += __shfl_down_sync(0xffffffff, sum, stride);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

extern "C" void solve(const float* input, float* output, int n) {
  cudaMemset(output, 0, sizeof(float));  // The default stream finishes this before the kernel begins.
  add_to_total<<<min((n - 1) / 256 + 1, 512), 256>>>(input, output, n);
}
