// expect: wrong-answer
/// @file
/// The sum is at least 1, so there is no division by zero to guard against. All that the epsilon does is
/// spoil half of a double's digits.

__global__ void column_softmax(const double* input, double* output, int count, int cols) {
  if (const int col = blockIdx.x * blockDim.x + threadIdx.x; col < cols) {
    double largest = input[col];
    for (int i = col; i < count; i += cols) largest = fmax(largest, input[i]);
    double sum = 1e-8;
    for (int i = col; i < count; i += cols) sum += output[i] = exp(input[i] - largest);
    for (int i = col; i < count; i += cols) output[i] /= sum;
  }
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  column_softmax<<<(cols - 1) / 128 + 1, 128>>>(input, output, rows * cols, cols);
}
