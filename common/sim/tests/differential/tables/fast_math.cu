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
  EXACT(a / b);
  EXACT(sqrtf(a));
  EXACT(rsqrtf(a));
  EXACT(expf(a));
  EXACT(exp10f(a));
  EXACT(logf(a));
  EXACT(log10f(a));
  EXACT(tanhf(a));
  EXACT(1 / (1 + expf(-a)));
  EXACT(sinf(a));
  EXACT(cosf(a));
  EXACT(tanf(a));
  EXACT(powf(a, b));
}

int main() { RUN(fast, float32); }
