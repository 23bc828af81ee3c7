// expect: invalid-launch
/// @file
/// The limit of 1024 is on all of a block's threads together. 256 is a good block in one dimension, but in
/// two it makes 65,536.

__global__ void exponentiate(const double* input, double* output, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) output[row * cols + col] = exp(input[row * cols + col]);
}

extern "C" void solve(const double* input, double* output, int rows, int cols) {
  const dim3 grid((cols - 1) / 256 + 1, (rows - 1) / 256 + 1);
  exponentiate<<<grid, dim3(256, 256)>>>(input, output, rows, cols);  // <- here
  // Further steps would follow, though the first never ran.
}
