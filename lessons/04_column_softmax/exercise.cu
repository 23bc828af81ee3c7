/// @file
/// Column softmax: turn each column of a row-major matrix into probabilities that add up to 1.

/// Applies softmax down the columns.
/// @param input  The rows * cols values, in device memory. They may be any finite doubles.
/// @param output Room for as many results, in device memory.
/// @param rows   How many rows there are.
/// @param cols   How many columns there are.
__global__ void column_softmax(const double* input, double* output, int rows, int cols) {
  // TODO: Decide what one thread is responsible for, and compute that.
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  // TODO: Choose the launch.
}
