/// @file
/// Vector add: c = a + b, with one thread for each element.

/// Adds one pair of elements in each thread.
/// @param a The first n values, in device memory.
/// @param b The second n values, in device memory.
/// @param c Room for the n sums, in device memory.
/// @param n How many values each array has.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // TODO: Work out this thread's index from blockIdx.x, blockDim.x and threadIdx.x.
  //       If there is an element with that index, store its sum.
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  constexpr int block_size = 256;
  const int blocks = (n - 1) / block_size + 1;  // n / block_size, rounded up.
  vector_add<<<blocks, block_size>>>(a, b, c, n);
}
