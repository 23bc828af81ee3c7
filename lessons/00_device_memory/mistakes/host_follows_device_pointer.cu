// expect: bad-pointer
/// @file
/// The host may hold a device pointer and pass it on, but never follow it. Only cudaMemcpy crosses over.

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = nullptr;
  cudaMalloc(&values, n * sizeof(float));
  for (int i = 0; i < n; ++i) values[i] = host_input[i];  // <- here
  // The other steps would follow, but the program has already crashed.
  cudaFree(values);
}
