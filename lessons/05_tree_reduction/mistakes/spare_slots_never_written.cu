// expect: uninitialized-read
/// @file
/// Shared memory starts as whatever was left in it. Multiplying the spare slots by zero does not make them
/// harmless, since zero times NaN is NaN. Store a zero in them instead.

__global__ void add_to_total(const float* input, float* total, int n) {
  __shared__ float values[32];
  const int first = blockIdx.x * 32;
  if (first + threadIdx.x < n) values[threadIdx.x] = input[first + threadIdx.x];
  __syncthreads();  // Below, thread 0 reads every thread's value.
  if (threadIdx.x != 0) return;
  float sum = 0.0f;
  for (int t = 0; t < 32; ++t) sum += values[t] * static_cast<float>(first + t < n);  // <- here
  atomicAdd(total, sum);
}

extern "C" void solve(const float* input, float* output, int n) {
  cudaMemset(output, 0, sizeof(float));
  add_to_total<<<(n - 1) / 32 + 1, 32>>>(input, output, n);
}
