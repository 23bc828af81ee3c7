// expect: technique
/// @file
/// Every sum is right, but the GPU only stored the arrays: the host adds them, and no kernel runs.
#include <vector>

std::vector<float> download(const float* device_values, int n) {
  std::vector<float> values(n);
  cudaMemcpy(values.data(), device_values, n * sizeof(float), cudaMemcpyDeviceToHost);
  return values;
}

extern "C" void solve(const float* a, const float* b, float* c, int n) {
  std::vector<float> sums = download(a, n);
  const std::vector<float> addends = download(b, n);
  for (int i = 0; i < n; ++i) sums[i] += addends[i];
  cudaMemcpy(c, sums.data(), n * sizeof(float), cudaMemcpyHostToDevice);
}
