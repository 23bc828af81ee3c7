/// @file
/// Tree reduction: add up an array of any length, with threads that work together.

/// How many threads a block has.
constexpr int block_size = 256;

/// Adds up one block's share of the values.
/// @param input      The n values, in device memory.
/// @param block_sums Room for one sum for each block, in device memory.
/// @param n          How many values there are.
__global__ void sum_each_block(const float* input, float* block_sums, int n) {
  // TODO: Bring this block's values into shared memory, and halve their number until one is left.
}

extern "C" void solve(const float* input, float* output, int n) {
  // TODO: One block is enough only while n <= block_size. Make this work for any n.
  sum_each_block<<<1, block_size>>>(input, output, n);
}
