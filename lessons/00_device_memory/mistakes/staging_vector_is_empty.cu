// expect: crash
/// @file
/// `reserve` sets room aside but adds no elements, so `at` throws, and nothing catches it. The host's half of
/// a CUDA program is ordinary C++, with all of its ordinary mistakes.
#include <vector>

extern "C" void solve(const float* host_input, float* host_output, int n) {
  std::vector<float> staging;
  staging.reserve(n);
  for (int i = 0; i < n; ++i) staging.at(i) = host_input[i];  // <- here
}
