// expect: out-of-bounds
/// @file
/// A thread with no column still reads. In most rows it lands in the next row, unnoticed; in the last, it
/// leaves the matrix.

__global__ void column_softmax(const double* input, double* output, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  double largest = -INFINITY;
  for (int row = 0; row < rows; ++row) largest = fmax(largest, input[row * cols + col]);  // <- here
  if (col >= cols) return;
  double sum = 0.0;
  for (int i = col; i < rows * cols; i += cols) sum += exp(input[i] - largest);
  for (int i = col; i < rows * cols; i += cols) output[i] = exp(input[i] - largest) / sum;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  column_softmax<<<(cols - 1) / 128 + 1, 128>>>(input, output, rows, cols);
}
