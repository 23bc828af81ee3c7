// expect: misaligned
/// @file
/// A double2 must lie at a multiple of 16 bytes. The matrix begins at one, but when `cols` is odd, every
/// second row does not.

/// Loads the element together with its partner in an even and odd pair of columns, if it has one.
__device__ double load(const double* row, int col, int cols) {
  if ((col | 1) >= cols) return row[col];
  const double2 pair = reinterpret_cast<const double2*>(row)[col / 2];  // <- here
  return col % 2 == 0 ? pair.x : pair.y;
}

__global__ void column_softmax(const double* input, double* output, int rows, int cols) {
  const int col = blockIdx.x;
  double largest = input[col];
  for (int row = 1; row < rows; ++row) largest = fmax(largest, load(input + row * cols, col, cols));
  double sum = 0.0;
  for (int i = col; i < rows * cols; i += cols) sum += output[i] = exp(input[i] - largest);
  for (int i = col; i < rows * cols; i += cols) output[i] /= sum;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  column_softmax<<<cols, 1>>>(input, output, rows, cols);
}
