// expect: wrong-answer
/// @file
/// Right in mathematics and wrong in doubles: exp(1000) is infinity, and infinity over infinity is NaN.

__global__ void column_softmax(const double* input, double* output, int count, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  double sum = 0.0;
  for (int i = col; i < count; i += cols) sum += exp(input[i]);
  for (int i = col; i < count; i += cols) output[i] = exp(input[i]) / sum;
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  column_softmax<<<(cols - 1) / 128 + 1, 128>>>(input, output, rows * cols, cols);
}
