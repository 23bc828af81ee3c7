/// @file
/// `wgmma` in every N, type and layout. Shared memory is full of seeded operands, so any descriptor will do.
#include <cstdio>
#include <map>
#include <tuple>

#include "matrix_operands.hpp"
#include "wgmma_text.cuh"

using namespace differential;

constexpr Format s8{8}, b1{1};

// X(N, the rest of the shape and the types, registers for 8 columns, where A is, last operands, formats of A,
// B and D)
#define WIDTH(X, n) X(n, "k16.f32.bf16.bf16", 4, SHARED, ", 1, 1, 0, 0", bf16, bf16, f32)
// clang-format off
#define EVERY_WIDTH(X) \
  WIDTH(X, 8) WIDTH(X, 16) WIDTH(X, 24) WIDTH(X, 32) \
  WIDTH(X, 40) WIDTH(X, 48) WIDTH(X, 56) WIDTH(X, 64) \
  WIDTH(X, 72) WIDTH(X, 80) WIDTH(X, 88) WIDTH(X, 96) \
  WIDTH(X, 104) WIDTH(X, 112) WIDTH(X, 120) WIDTH(X, 128) \
  WIDTH(X, 136) WIDTH(X, 144) WIDTH(X, 152) WIDTH(X, 160) \
  WIDTH(X, 168) WIDTH(X, 176) WIDTH(X, 184) WIDTH(X, 192) \
  WIDTH(X, 200) WIDTH(X, 208) WIDTH(X, 216) WIDTH(X, 224) \
  WIDTH(X, 232) WIDTH(X, 240) WIDTH(X, 248) WIDTH(X, 256)
// clang-format on

#define BOTH_PLACES(X, n, types, registers, options, a, b, d) \
  X(n, types, registers, SHARED, options, a, b, d) X(n, types, registers, REGISTERS, options, a, b, d)

#define EVERY_TYPE(X)                                                      \
  X(24, "k16.f32.f16.f16", 4, SHARED, ", 1, 1, 0, 0", f16, f16, f32)       \
  X(24, "k16.f32.f16.f16", 4, REGISTERS, ", -1, 1, 0", f16, f16, f32)      \
  X(24, "k16.f16.f16.f16", 2, SHARED, ", 1, -1, 0, 0", f16, f16, f16)      \
  X(24, "k16.f16.f16.f16", 2, REGISTERS, ", 1, 1, 1", f16, f16, f16)       \
  X(24, "k16.f32.bf16.bf16", 4, SHARED, ", -1, -1, 1, 0", bf16, bf16, f32) \
  X(24, "k16.f32.bf16.bf16", 4, REGISTERS, ", 1, 1, 0", bf16, bf16, f32)   \
  X(136, "k16.f32.bf16.bf16", 4, SHARED, ", 1, 1, 1, 1", bf16, bf16, f32)  \
  BOTH_PLACES(X, 24, "k8.f32.tf32.tf32", 4, ", -1, 1", tf32, tf32, f32)    \
  BOTH_PLACES(X, 24, "k32.f32.e4m3.e4m3", 4, ", 1, 1", e4m3, e4m3, f32)    \
  BOTH_PLACES(X, 24, "k32.f32.e4m3.e5m2", 4, ", -1, 1", e4m3, e5m2, f32)   \
  X(24, "k32.f32.e5m2.e4m3", 4, SHARED, ", 1, -1", e5m2, e4m3, f32)        \
  X(24, "k32.f32.e5m2.e5m2", 4, SHARED, ", 1, 1", e5m2, e5m2, f32)         \
  X(24, "k32.f16.e4m3.e4m3", 2, SHARED, ", 1, 1", e4m3, e4m3, f16)         \
  X(24, "k32.f16.e5m2.e4m3", 2, REGISTERS, ", 1, 1", e5m2, e4m3, f16)      \
  BOTH_PLACES(X, 24, "k32.s32.s8.s8", 4, "", s8, s8, s32)                  \
  X(24, "k32.s32.u8.s8", 4, SHARED, "", s8, s8, s32)                       \
  X(24, "k32.s32.s8.u8.satfinite", 4, SHARED, "", s8, s8, s32)             \
  X(24, "k32.satfinite.s32.u8.u8", 4, REGISTERS, "", s8, s8, s32)          \
  BOTH_PLACES(X, 24, "k256.s32.b1.b1.and.popc", 4, "", b1, b1, s32)

constexpr int threads = 128;
constexpr int a_words = 3 << 10;
constexpr int b_words = 9 << 10;

/// What one block works on.
struct Operands {
  alignas(16) uint32_t tiles[a_words + b_words];  // The first are A's.
  alignas(16) uint32_t a[threads][4];
  alignas(16) uint32_t d[threads][128];
};

/// The fields of a descriptor. Offsets are in bytes, and `start` counts from the operand's tile.
struct Descriptor {
  uint64_t swizzle;
  uint64_t start;
  uint64_t leading;
  uint64_t stride;
  uint64_t base_offset = 0;

  __device__ uint64_t for_tile(const void* tile) const {
    return (__cvta_generic_to_shared(tile) + start) >> 4 | leading >> 4 << 16 | stride >> 4 << 32 |
           base_offset << 49 | swizzle << 62;
  }
};

__global__ void __launch_bounds__(threads)
    multiply(int form, Operands* operands, Descriptor layout, int keeps) {
  __shared__ alignas(1024) uint4 tiles[(a_words + b_words) / 4];
  for (int i = threadIdx.x; i < (a_words + b_words) / 4; i += threads)
    tiles[i] = reinterpret_cast<uint4*>(operands->tiles)[i];
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  const uint64_t a = layout.for_tile(tiles);
  const uint64_t b = layout.for_tile(tiles + a_words / 4);
#define RUN(n, types, registers, place, options, ...)                                                    \
  if (form-- == 0)                                                                                       \
    asm volatile(WGMMA_TEXT(n, types, registers, place, options)::"l"(operands->d[threadIdx.x]), "l"(a), \
                 "l"(b), "r"(keeps), "l"(operands->a[threadIdx.x])                                       \
                 : "memory");
  EVERY_WIDTH(RUN)
  EVERY_TYPE(RUN)
}

struct Form {
  const char* name;
  int registers;
  Format a, b, d;
};

#define DESCRIBE(n, types, registers, place, options, a, b, d) \
  {"m64n" #n types " A_IN_" #place options, n / 8 * registers, a, b, d},
constexpr Form forms[] = {EVERY_WIDTH(DESCRIBE) EVERY_TYPE(DESCRIBE)};
constexpr int first_type = 32;

const Operands& operands_for(const Form& form, Mix mix) {
  static std::map<std::tuple<Format, Format, Format, Mix>, Operands> known;
  const auto [entry, is_new] = known.try_emplace({form.a, form.b, form.d, mix});
  if (!is_new) return entry->second;
  MatrixOperands source(form.d, mix);
  const auto fill = [&](uint32_t* to, size_t count, Format format, bool is_factor) {
    std::vector<uint32_t> words;
    while (words.size() < count)
      source.append_register(words, format.exponent_bits == 0 ? s32 : format, is_factor);
    std::ranges::copy(words, to);
  };
  Operands& operands = entry->second;
  fill(operands.tiles, a_words, form.a, true);
  fill(operands.tiles + a_words, b_words, form.b, true);
  for (auto& registers : operands.a) fill(registers, 4, form.a, true);
  for (auto& registers : operands.d) fill(registers, form.d.width == 16 ? 64 : 128, form.d, false);
  return operands;
}

/// Prints a hash of the product.
void show(int form, Mix mix, Descriptor layout, bool keeps = true) {
  static Operands* on_device = nullptr;
  static Operands result;
  if (on_device == nullptr) cudaMalloc(&on_device, sizeof result);
  cudaMemcpy(on_device, &operands_for(forms[form], mix), sizeof result, cudaMemcpyHostToDevice);
  multiply<<<1, threads>>>(form, on_device, layout, keeps);
  const cudaError_t status = cudaMemcpy(&result, on_device, sizeof result, cudaMemcpyDeviceToHost);
  std::vector<uint32_t> words;
  for (const auto& registers : result.d)
    words.insert(words.end(), registers, registers + forms[form].registers);
  std::printf(" %08x", status == cudaSuccess ? digest(words) : status);
}

int main() {
  // No swizzle, then those of 128, 64 and 32 bytes: each packed tightly, and then with gaps and another
  // start.
  constexpr Descriptor layouts[] = {{0, 0, 128, 256},        {1, 0, 2048, 1024},     {2, 0, 1024, 512},
                                    {3, 0, 512, 256},        {0, 48, 400, 528},      {1, 96, 1024, 1152},
                                    {2, 32, 2048, 1024},     {3, 256, 768, 512},     {1, 384, 2048, 1024},
                                    {1, 384, 2048, 1024, 3}, {2, 640, 1024, 512, 5}, {3, 128, 512, 256, 1}};
  for (int form = 0; form < std::ssize(forms); ++form) {
    std::printf("%s\n  layouts:", forms[form].name);
    for (int i = 0; i < (form < first_type ? 4 : std::ssize(layouts)); ++i)
      show(form, Mix::near_one, layouts[i]);
    if (form >= first_type) {
      std::printf("\n  mixes:");
      for (int mix = 0; mix < std::ssize(mix_names); ++mix) show(form, static_cast<Mix>(mix), layouts[1]);
      std::printf("\n  without the accumulators:");
      for (const Mix mix : {Mix::near_one, Mix::zeros, Mix::special}) show(form, mix, layouts[1], false);
    }
    std::printf("\n");
  }
}
