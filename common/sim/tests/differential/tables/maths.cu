/// @file
/// The maths library. nvcc inlines it as PTX, so the simulator runs NVIDIA's own algorithms.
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
  EXACT(rsqrt(a));
  EXACT(tan(a));
  EXACT(acos(a));
  EXACT(atan(a));
  EXACT(exp(a));
  EXACT(exp2(a));
  EXACT(exp10(a));
  EXACT(sinh(a));
  EXACT(cosh(a));
  EXACT(tanh(a));
  EXACT(erf(a));
  EXACT(erfc(a));
  EXACT(normcdf(a));

  // These have a product and a sum that ptxas may fuse.
  NEAR(ulps(2), pow(a, b));
  NEAR(ulps(8), tgamma(a));

  // These differ between the libraries of CUDA 12 and 13, the last two only for floats.
  const auto for_float = [](float count) { return ulps(sizeof(T) == sizeof(float) ? count : 0); };
  NEAR(ulps(4), asin(a));
  NEAR(ulps(4), atan2(a, b));
  NEAR(ulps(4), asinh(a));
  NEAR(ulps(4), acosh(a));
  NEAR(ulps(4), atanh(a));
  NEAR(for_float(2), cbrt(a));
  NEAR(for_float(4), erfinv(a));

  // For a float NaN, the GPU gives a NaN of the other sign.
  NEAR(for_float(1), lgamma(fabs(a)));
}

int main() {
  RUN(library<float>, float32);
  RUN(library<double>, float64);
}
