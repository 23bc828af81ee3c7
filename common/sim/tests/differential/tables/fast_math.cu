/// @file
/// What plain float code becomes under --use_fast_math, which this file is built with: subnormals are
/// flushed, and functions become `.approx` instructions.
#include "operations.cuh"

__global__ void fast(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  EXACT(a + b);
  EXACT(a * c);
  EXACT(fmaf(a, b, c));
  EXACT(fminf(a, b));
  EXACT(a < b);
  EXACT(floorf(a));
  EXACT(double(a));
  EXACT(__saturatef(a));
  NEAR(ulps(2), a / b);
  NEAR(ulps(2), sqrtf(a));
  NEAR(ulps(2), rsqrtf(a));
  NEAR(ulps(2), expf(a));
  NEAR(ulps(2), exp10f(a));
  NEAR(ulps(4, 0x1p-22), logf(a));
  NEAR(ulps(4, 0x1p-22), log10f(a));
  NEAR(ulps(256), tanhf(a));
  NEAR(ulps(4), 1 / (1 + expf(-a)));

  // The error of these grows with their arguments.
  const float x = fmaxf(fminf(a, 3), -3);
  NEAR(ulps(0, 0x1p-20), sinf(x));
  NEAR(ulps(0, 0x1p-20), cosf(x));
  NEAR(ulps(16, 0x1p-20), tanf(x * 0.25F));
  NEAR(ulps(32), powf(x + 4, x));
}

int main() { RUN(fast, float32); }
