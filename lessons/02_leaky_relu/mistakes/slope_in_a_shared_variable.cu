// expect: data-race
/// @file
/// A plain local variable belongs to one thread, but a `__shared__` one to the whole block. Here 256 threads
/// put their own slopes in one place. The optimiser may hide that by keeping a copy in a register.

__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  __shared__ float slope;
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) {
    slope = input[i] < 0.0f ? alpha : 1.0f;  // <- here
    output[i] = slope * input[i];            // <- here
  }
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  leaky_relu<<<(n - 1) / 256 + 1, 256>>>(input, output, alpha, n);
}
