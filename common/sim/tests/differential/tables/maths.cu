/// @file
/// The maths library. nvcc inlines it as PTX, so the simulator runs NVIDIA's own algorithms. Those whose last
/// bits depend on an `.approx` instruction, or on a product and a sum that ptxas may fuse, get a tolerance.
#include "operations.cuh"

template <class T>
__global__ void library(Sheet sheet) {
  const auto [a, b, c] = operands<T>(sheet);
  int exponent = 0;
  T whole = 0;
  EXACT(round(a));
  EXACT(llround(a));
  EXACT(fdim(a, b));
  EXACT(fmod(a, b));
  EXACT(remainder(a, b));
  EXACT(nextafter(a, b));
  EXACT(ldexp(a, int(bits_of(b) % 600) - 300));
  EXACT(frexp(a, &exponent));
  EXACT(modf(a, &whole));
  EXACT(ilogb(a));
  EXACT(logb(a));
  EXACT(sqrt(a));
  EXACT(sin(a));
  EXACT(cos(a));
  EXACT(sinpi(a));
  EXACT(cospi(a));
  EXACT(expm1(a));
  EXACT(log(a));
  EXACT(log2(a));
  EXACT(log10(a));
  EXACT(log1p(a));
  EXACT(hypot(a, b));

  NEAR(ulps(2), pow(a, b));
  NEAR(ulps(2), rsqrt(a));
  NEAR(ulps(8), tgamma(a));

  // These also differ between the libraries of CUDA 12 and 13.
  NEAR(ulps(4), asin(a));
  NEAR(ulps(4), atan2(a, b));
  NEAR(ulps(4), asinh(a));
  NEAR(ulps(4), acosh(a));
  NEAR(ulps(4), atanh(a));

  // For doubles, Newton's method or a polynomial leaves no trace of the first approximation.
  const auto for_float = [](float count) { return ulps(sizeof(T) == sizeof(float) ? count : 0); };
  NEAR(for_float(2), tan(a));
  NEAR(for_float(2), acos(a));
  NEAR(for_float(2), atan(a));
  NEAR(for_float(2), exp(a));
  NEAR(for_float(2), exp2(a));
  NEAR(for_float(2), exp10(a));
  NEAR(for_float(2), cbrt(a));
  NEAR(for_float(4), sinh(a));
  NEAR(for_float(4), cosh(a));
  NEAR(for_float(4), tanh(a));
  NEAR(for_float(4), erf(a));
  NEAR(for_float(4), erfc(a));
  NEAR(for_float(4), erfinv(a));
  NEAR(for_float(4), normcdf(a));
  NEAR(for_float(8), lgamma(fabs(a)));
}

int main() {
  RUN(library<float>, float32);
  RUN(library<double>, float64);
}
