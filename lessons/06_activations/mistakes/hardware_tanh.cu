// expect: wrong-answer
/// @file
/// The special function units have a tanh of their own, which is one instruction. Its result is off by up to
/// 0.00001 of its size. That is close enough for a model in half precision, but not for this lesson.

/// What the intrinsic `__tanhf` compiles to, in the toolkits that have it.
__device__ float fast_tanh(float x) {
  float y;
  asm("tanh.approx.f32 %0, %1;" : "=f"(y) : "f"(x));
  return y;
}

__device__ float value_of(int function, float x) {
  switch (function) {
    case 0: return fmaxf(x, 0.0f);
    case 1: return 1.0f / (1.0f + expf(-x));
    case 2: return fast_tanh(x);
    case 3: return x / (1.0f + expf(-x));
    default: return 0.5f * x * (1.0f + erff(x * 0.70710678f));
  }
}

__global__ void activate(const float* input, float* output, int function, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) output[i] = value_of(function, input[i]);
}

extern "C" void solve(const float* input, float* output, int function, int n) {
  activate<<<(n - 1) / 256 + 1, 256>>>(input, output, function, n);
}
