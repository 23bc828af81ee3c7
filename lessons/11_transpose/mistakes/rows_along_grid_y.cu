// expect: invalid-launch
/// @file
/// The textbook launch. A grid may have only 65,535 blocks in y, so a matrix of more than about a million
/// rows is never transposed.

__global__ void transpose(const float* input, float* output, int rows, int cols) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows && col < cols) output[col * rows + row] = input[row * cols + col];
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
  const dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  transpose<<<grid, dim3(16, 16)>>>(input, output, rows, cols);  // <- here
}
