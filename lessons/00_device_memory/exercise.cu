/// @file
/// Device memory: carry an array to the GPU, run a given kernel on it, and carry the result back.

/// Doubles each value in place, with one thread for each. It is finished; lesson 01 explains how it works.
/// @param values The n values, in device memory.
/// @param n      How many values there are.
__global__ void double_each(float* values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= 2.0f;
}

/// Starts double_each with enough threads for n values in device memory, and returns without waiting.
void launch_double_each(float* device_values, int n) {
  constexpr int block_size = 256;
  double_each<<<(n - 1) / block_size + 1, block_size>>>(device_values, n);
}

extern "C" void solve(const float* host_input, float* host_output, int n) {
  // TODO: 1. Allocate device memory for n floats.
  //       2. Copy host_input into it.
  //       3. Call launch_double_each on it.
  //       4. Copy the results to host_output.
  //       5. Free the device memory.
  //       Each step can fail, and says so only through an error code.
}
