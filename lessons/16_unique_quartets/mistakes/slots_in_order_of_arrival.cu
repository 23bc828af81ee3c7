// expect: wrong-answer
/// @file
/// Each block takes room for its row from an atomic counter. Every quartet is listed once, but the list is in
/// order only if the blocks arrive in order.

__device__ int used;

__global__ void list_rows(int4* quartets, int n) {
  const int i = blockIdx.x / n;
  const int j = blockIdx.x % n;
  if (j > i) return;
  __shared__ int first;
  if (threadIdx.x == 0) first = atomicAdd(&used, i * (i + 1) / 2 + j + 1);
  __syncthreads();  // Every thread reads where the row starts.
  const int k = threadIdx.x;
  if (k > i) return;
  for (int l = 0; l <= (k < i ? k : j); ++l) quartets[first + k * (k + 1) / 2 + l] = {i, j, k, l};
}

extern "C" void solve(int4* quartets, int n) {
  const int zero = 0;
  cudaMemcpyToSymbol(used, &zero, sizeof zero);
  list_rows<<<n * n, n>>>(quartets, n);
}
