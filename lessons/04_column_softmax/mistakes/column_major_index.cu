// expect: wrong-answer
/// @file
/// This takes a column to be `rows` values side by side. In a row-major matrix it is the rows that lie
/// together, and the values of a column are `cols` apart.

__global__ void softmax_of_run(const double* input, double* output, int rows) {
  const double* column = input + blockIdx.x * rows;
  double largest = column[0];
  for (int row = 1; row < rows; ++row) largest = fmax(largest, column[row]);
  double sum = 0.0;
  for (int row = 0; row < rows; ++row) sum += exp(column[row] - largest);
  for (int row = 0; row < rows; ++row) output[blockIdx.x * rows + row] = exp(column[row] - largest) / sum;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  softmax_of_run<<<cols, 1>>>(input, output, rows);
}
