// expect: out-of-bounds
/// @file
/// The unknowns are kept in a shared array of 2,048, and the task allows 3,162.

__global__ void substitute(const double* lower, const double* b, double* x, int n) {
  __shared__ double known[2048];
  for (int col = n - 1; col >= 0; --col) {
    double sum = 0;
    for (int row = col + 1 + threadIdx.x; row < n; row += 32) sum += lower[col * n + row] * known[row];
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0) x[col] = known[col] = (b[col] - sum) / lower[col * n + col];  // <- here
    __syncwarp();  // The next round reads known[col].
  }
}

extern "C" void solve(const double* lower, const double* b, double* x, int n) {
  substitute<<<1, 32>>>(lower, b, x, n);
}
