/// @file
/// Arithmetic on float and double. Sums and products name their rounding, since ptxas may fuse plain ones.
#include "operations.cuh"

/// What float and double share. `type` may start with `.ftz`.
#define COMMON_TO_REALS(bits, type)                              \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "add", type " d, a, b");    \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "sub", type " d, a, b");    \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "mul", type " d, a, b");    \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "fma", type " d, a, b, c"); \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "div", type " d, a, b");    \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "rcp", type " d, a");       \
  EXACT_PTX_IN_EACH_MODE(bits, bits, "sqrt", type " d, a");      \
  EXACT_PTX(bits, bits, "mad.rn" type " d, a, b, c");            \
  EXACT_PTX(bits, bits, "neg" type " d, a");                     \
  EXACT_PTX(bits, bits, "abs" type " d, a");                     \
  EXACT_PTX(bits, bits, "min" type " d, a, b");                  \
  EXACT_PTX(bits, bits, "max" type " d, a, b");                  \
  EXACT_PTX(32, bits, "set.eq.u32" type " d, a, b")

#define TEST(bits, test) EXACT_PTX(32, bits, test "; selp.b32 d, 1, 0, p")

#define CLASSES(bits)                             \
  TEST(bits, "testp.finite.f" #bits " p, a");     \
  TEST(bits, "testp.infinite.f" #bits " p, a");   \
  TEST(bits, "testp.number.f" #bits " p, a");     \
  TEST(bits, "testp.notanumber.f" #bits " p, a"); \
  TEST(bits, "testp.normal.f" #bits " p, a");     \
  TEST(bits, "testp.subnormal.f" #bits " p, a");  \
  EXACT_PTX(bits, bits, "copysign.f" #bits " d, a, b")

__global__ void floats(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  COMMON_TO_REALS(32, ".f32");
  COMMON_TO_REALS(32, ".ftz.f32");
  CLASSES(32);
  EXACT_PTX(32, 32, "add.rn.sat.f32 d, a, b");
  EXACT_PTX(32, 32, "sub.rm.sat.f32 d, a, b");
  EXACT_PTX(32, 32, "mul.rp.ftz.sat.f32 d, a, b");
  EXACT_PTX(32, 32, "fma.rz.sat.f32 d, a, b, c");
  EXACT_PTX(32, 32, "slct.b32.f32 d, a, b, c");
  EXACT_PTX(32, 32, "slct.ftz.b32.f32 d, a, b, c");
  TEST(32, "setp.ne.f32 p, a, b");
  TEST(32, "setp.lt.f32 p, a, b");
  TEST(32, "setp.le.f32 p, a, b");
  TEST(32, "setp.gt.f32 p, a, b");
  TEST(32, "setp.ge.f32 p, a, b");
  TEST(32, "setp.equ.f32 p, a, b");
  TEST(32, "setp.neu.f32 p, a, b");
  TEST(32, "setp.leu.f32 p, a, b");
  TEST(32, "setp.gtu.f32 p, a, b");
  TEST(32, "setp.geu.f32 p, a, b");
  TEST(32, "setp.num.f32 p, a, b");
  TEST(32, "setp.nan.f32 p, a, b");
}

#define APPROXIMATE(type)                          \
  EXACT_PTX(32, 32, "rcp.approx" type " d, a");    \
  EXACT_PTX(32, 32, "sqrt.approx" type " d, a");   \
  EXACT_PTX(32, 32, "rsqrt.approx" type " d, a");  \
  EXACT_PTX(32, 32, "div.approx" type " d, a, b"); \
  EXACT_PTX(32, 32, "div.full" type " d, a, b");   \
  EXACT_PTX(32, 32, "ex2.approx" type " d, a");    \
  EXACT_PTX(32, 32, "lg2.approx" type " d, a");    \
  EXACT_PTX(32, 32, "sin.approx" type " d, a");    \
  EXACT_PTX(32, 32, "cos.approx" type " d, a")

__global__ void approximate_floats(Sheet sheet) {
  const auto [a, b, c] = operands<float>(sheet);
  APPROXIMATE(".f32");
  APPROXIMATE(".ftz.f32");
  EXACT_PTX(32, 32, "tanh.approx.f32 d, a");
}

/// Random operands seldom fall into some segments of the special function unit's tables. These reach them
/// all.
__global__ void every_segment(Sheet sheet) {
  const auto spread = [](float first, unsigned binades) {
    return with_bits<float>(bits_of(first) +
                            own_case() * (binades * (1 << 23) / differential::case_count - 1));
  };
  float a = spread(1, 2);
  const float b = 0;
  const float c = 0;
  EXACT_PTX(32, 32, "rcp.approx.f32 d, a");
  EXACT_PTX(32, 32, "sqrt.approx.f32 d, a");
  EXACT_PTX(32, 32, "rsqrt.approx.f32 d, a");
  EXACT_PTX(32, 32, "ex2.approx.f32 d, a");
  EXACT_PTX(32, 32, "sin.approx.f32 d, a");
  a = spread(0.5, 2);
  EXACT_PTX(32, 32, "lg2.approx.f32 d, a");
  a = spread(0x1p-9, 13);
  EXACT_PTX(32, 32, "tanh.approx.f32 d, a");
}

__global__ void doubles(Sheet sheet) {
  const auto [a, b, c] = operands<double>(sheet);
  COMMON_TO_REALS(64, ".f64");
  CLASSES(64);
  EXACT_PTX(64, 64, "rsqrt.approx.f64 d, a");

  // These two are seeds for Newton's method, with nothing in their lower 32 bits.
  EXACT_PTX(64, 64, "rcp.approx.ftz.f64 d, a");
  EXACT_PTX(64, 64, "rsqrt.approx.ftz.f64 d, a");
}

int main() {
  RUN(floats, float32);
  RUN(approximate_floats, float32);
  RUN(every_segment, float32);
  RUN(doubles, float64);
}
