/// @file
/// Arithmetic on the bytes and halves of a word: dot products, SIMD intrinsics and video instructions.
#include "operations.cuh"

#define FOR_BOTH_WIDTHS(function, ...) \
  EXACT(function##2(__VA_ARGS__));     \
  EXACT(function##4(__VA_ARGS__))

#define FOR_BOTH_SIGNS(function)      \
  FOR_BOTH_WIDTHS(function##s, a, b); \
  FOR_BOTH_WIDTHS(function##u, a, b)

__global__ void intrinsics(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  FOR_BOTH_WIDTHS(__vabs, a);
  FOR_BOTH_WIDTHS(__vabsss, a);
  FOR_BOTH_WIDTHS(__vneg, a);
  FOR_BOTH_WIDTHS(__vnegss, a);
  FOR_BOTH_WIDTHS(__vadd, a, b);
  FOR_BOTH_WIDTHS(__vaddss, a, b);
  FOR_BOTH_WIDTHS(__vaddus, a, b);
  FOR_BOTH_WIDTHS(__vsub, a, b);
  FOR_BOTH_WIDTHS(__vsubss, a, b);
  FOR_BOTH_WIDTHS(__vsubus, a, b);
  FOR_BOTH_WIDTHS(__vhaddu, a, b);
  FOR_BOTH_WIDTHS(__vcmpeq, a, b);
  FOR_BOTH_WIDTHS(__vsetne, a, b);
  FOR_BOTH_SIGNS(__vabsdiff);
  FOR_BOTH_SIGNS(__vavg);
  FOR_BOTH_SIGNS(__vcmpge);
  FOR_BOTH_SIGNS(__vsetlt);
  FOR_BOTH_SIGNS(__vmax);
  FOR_BOTH_SIGNS(__vmin);
  FOR_BOTH_SIGNS(__vsad);
  EXACT(__vimax3_s16x2_relu(a, b, c));
  EXACT(__viaddmin_u16x2(a, b, c));
}

#define DOT_PRODUCTS(types)                         \
  EXACT_PTX(32, 32, "dp4a" types " d, a, b, c");    \
  EXACT_PTX(32, 32, "dp2a.lo" types " d, a, b, c"); \
  EXACT_PTX(32, 32, "dp2a.hi" types " d, a, b, c")

__global__ void dot_products(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  DOT_PRODUCTS(".u32.u32");
  DOT_PRODUCTS(".u32.s32");
  DOT_PRODUCTS(".s32.u32");
  DOT_PRODUCTS(".s32.s32");
}

#define ON_PARTS(opcode)                                   \
  EXACT_PTX(32, 32, opcode ".u32.u32.u32 d, a, b, c");     \
  EXACT_PTX(32, 32, opcode ".s32.s32.s32.sat d, a, b, c"); \
  EXACT_PTX(32, 32, opcode ".u32.s32.u32.sat d, a, b, c"); \
  EXACT_PTX(32, 32, opcode ".s32.s32.s32.add d, a, b, c")

#define VIDEO(opcode)                                      \
  EXACT_PTX(32, 32, opcode ".s32.s32.s32.sat d, a, b");    \
  EXACT_PTX(32, 32, opcode ".s32.s32.u32 d, a, b");        \
  EXACT_PTX(32, 32, opcode ".s32.s32.s32.add d, a, b, c"); \
  ON_PARTS(opcode "2");                                    \
  ON_PARTS(opcode "4")

__global__ void video(Sheet sheet) {
  const auto [a, b, c] = operands<unsigned>(sheet);
  VIDEO("vadd");
  VIDEO("vsub");
  VIDEO("vabsdiff");
  VIDEO("vmin");
  VIDEO("vmax");
  EXACT_PTX(32, 32, "vsub.u32.u32.u32.sat d, a, b");
  ON_PARTS("vavrg2");
  ON_PARTS("vavrg4");
  EXACT_PTX(32, 32, "vmin.s32.s32.s32.min d, a, b, c");
  EXACT_PTX(32, 32, "vmax.u32.u32.u32.max d, a, b, c");
  EXACT_PTX(32, 32, "vshl.u32.u32.u32.clamp.add d, a, b, c");
  EXACT_PTX(32, 32, "vshr.u32.u32.u32.clamp.add d, a, b, c");
  EXACT_PTX(32, 32, "vshl.u32.u32.u32.wrap d, a, b");
  EXACT_PTX(32, 32, "vshr.s32.s32.u32.wrap d, a, b");
  EXACT_PTX(32, 32, "vshr.s32.s32.u32.clamp d, a, b");
  EXACT_PTX(32, 32, "vset.s32.u32.lt d, a, b");
  EXACT_PTX(32, 32, "vset2.s32.s32.ge d, a, b, c");
  EXACT_PTX(32, 32, "vset4.u32.u32.ne d, a, b, c");
  EXACT_PTX(32, 32, "vset4.s32.s32.gt.add d, a, b, c");
}

int main() {
  RUN(intrinsics, int32);
  RUN(dot_products, int32);
  RUN(video, int32);
}
