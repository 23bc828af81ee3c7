// expect: api-error
/// @file
/// `sizeof(host_input)` is the size of a pointer, 8, and not of a float. The copy asks for more than was
/// allocated, so it fails and copies nothing; and nobody looks at its result.

extern "C" void solve(const float* host_input, float* host_output, int n) {
  float* values = nullptr;
  cudaMalloc(&values, n * sizeof(float));
  cudaMemcpy(values, host_input, n * sizeof(host_input), cudaMemcpyHostToDevice);  // <- here
  // The other steps would follow, and work on memory that holds nothing.
  cudaFree(values);
}
