/// @file
/// Leaky ReLU: keep each non-negative value, and scale each negative one by alpha.

/// Computes one result in each thread.
/// @param input  The n values, in device memory.
/// @param output Room for the n results, in device memory.
/// @param alpha  The slope below zero. It may be 0, or more than 1.
/// @param n      How many values there are.
__global__ void leaky_relu(const float* input, float* output, float alpha, int n) {
  // TODO: Store the result for this thread's element, if it has one.
}

extern "C" void solve(const float* input, float* output, float alpha, int n) {
  // TODO: Launch leaky_relu with at least n threads, in blocks of 256.
}
