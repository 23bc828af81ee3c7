/// @file
/// A right answer, for the files beside this one.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void leaky(const float* in, float* out, float alpha, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] < 0 ? alpha * in[i] : in[i];
}

inline void compute(const float* in, float* out, float alpha, int n) {
  leaky<<<(n + 255) / 256, 256>>>(in, out, alpha, n);
}
