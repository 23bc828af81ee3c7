// expect: wrong-answer
/// @file
/// In a column of negative values the "maximum" stays 0. Near -1000 every exp then underflows to 0, and 0 / 0
/// is NaN. Start from the column's first value.

__global__ void column_softmax(const double* input, double* output, int count, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  double largest = 0.0;
  double sum = 0.0;
  for (int i = col; i < count; i += cols) largest = fmax(largest, input[i]);
  for (int i = col; i < count; i += cols) sum += exp(input[i] - largest);
  for (int i = col; i < count; i += cols) output[i] = exp(input[i] - largest) / sum;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  column_softmax<<<(cols - 1) / 128 + 1, 128>>>(input, output, rows * cols, cols);
}
