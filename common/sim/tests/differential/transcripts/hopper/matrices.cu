/// @file
/// `mma`, `wmma`, `ldmatrix`, `stmatrix` and `movmatrix`, in each shape, type and layout. Registers are
/// filled and printed as they are, so a wrong fragment layout changes a digest just as a wrong sum does.
#include <cstdio>
#include <map>
#include <tuple>

#include "matrix_operands.hpp"

using namespace differential;

constexpr int warps = 8;
constexpr int registers = 8;      // Of each of A, B, C and D, of which an instruction uses the first few.
constexpr int tile_words = 2048;  // Room for 32 rows of 48 floats.

using Kernel = void (*)(const uint32_t* input, uint32_t* output);

/// Runs a kernel, and returns the digest of its output.
uint32_t run(Kernel kernel, int blocks, const std::vector<uint32_t>& input, size_t output_words) {
  std::vector<uint32_t> output(output_words);
  uint32_t* memory = nullptr;
  cudaMalloc(&memory, (input.size() + output_words) * 4);
  cudaMemcpy(memory, input.data(), input.size() * 4, cudaMemcpyHostToDevice);
  cudaMemset(memory + input.size(), 0, output_words * 4);
  kernel<<<blocks, 32>>>(memory, memory + input.size());
  if (cudaMemcpy(output.data(), memory + input.size(), output_words * 4, cudaMemcpyDeviceToHost) != 0)
    exit(1);
  cudaFree(memory);
  return digest(output);
}

/// Prints a product's digest for each mix of operands.
void test_product(const char* name, Kernel kernel, Format a, Format b, Format c) {
  static std::map<std::tuple<Format, Format, Format, Mix>, std::vector<uint32_t>> inputs;
  printf("%s:", name);
  for (size_t n = 0; n < mix_names.size(); ++n) {
    std::vector<uint32_t>& input = inputs[{a, b, c, Mix(n)}];
    if (input.empty()) {
      MatrixOperands operands(c, Mix(n));
      for (int i = 0; i < warps * 32 * 3 * registers; ++i) {
        const int matrix = i / registers % 3;
        operands.append_register(input, std::array{a, b, c}[matrix], matrix < 2);
      }
    }
    printf(" %08x", run(kernel, warps, input, input.size() / 3));
  }
  printf("\n");
}

/// Prints the digest of the registers and the shared memory that a load or a store leaves.
void test_move(const char* name, Kernel kernel) {
  static std::vector<uint32_t> input;
  for (std::mt19937 engine; input.size() < 2 * tile_words;) input.push_back(engine());
  printf("%s: %08x\n", name, run(kernel, 1, input, 2 * tile_words));
}

/// The tests, by number. Each is specialised by one of the macros below.
template <int number>
__global__ void kernel(const uint32_t* input, uint32_t* output);
template <int number>
void test();

// clang-format off
#define R1(x) "{" #x "0}"
#define R2(x) "{" #x "0, " #x "1}"
#define R4(x) "{" #x "0, " #x "1, " #x "2, " #x "3}"
#define R8(x) "{" #x "0, " #x "1, " #x "2, " #x "3, " #x "4, " #x "5, " #x "6, " #x "7}"
#define PAIR_BYTES_32 "8"
#define PAIR_BYTES_64 "16"
#define PAIRS(X, bits, x) X(bits, x, 0, 1) X(bits, x, 2, 3) X(bits, x, 4, 5) X(bits, x, 6, 7)
#define LOAD(bits, x, i, j) "ld.v2.b" #bits " {" #x #i ", " #x #j "}, [in]; add.u64 in, in, " PAIR_BYTES_##bits ";"
#define STORE(bits, x, i, j) "st.v2.b" #bits " [out], {" #x #i ", " #x #j "}; add.u64 out, out, " PAIR_BYTES_##bits ";"
#define CLEAR(bits, x, i, j) "mov.b" #bits " " #x #i ", 0; mov.b" #bits " " #x #j ", 0;"

/// Runs `code` on the registers a0 to c7, which come from %0, and puts d0 to d7 at %1.
#define ON_REGISTERS(bits, code)                                                                     \
  "{ .reg .b" #bits " a<8>, b<8>, c<8>, d<8>; .reg .u64 in, out; mov.u64 in, %0; mov.u64 out, %1;"  \
  PAIRS(LOAD, bits, a) PAIRS(LOAD, bits, b) PAIRS(LOAD, bits, c) PAIRS(CLEAR, bits, d) code ";"      \
  PAIRS(STORE, bits, d) "}"

/// A product of registers of so many bits. `D`, `A`, `B` and `C` say how many of them each operand has.
#define PRODUCT(...) NUMBERED_PRODUCT(__COUNTER__, __VA_ARGS__)
#define NUMBERED_PRODUCT(number, bits, name, a_format, b_format, c_format, D, A, B, C)                    \
  template <> __global__ void kernel<number>(const uint32_t* input, uint32_t* output) {                   \
    const int first = (blockIdx.x * 32 + threadIdx.x) * registers * (bits / 32);                          \
    asm volatile(ON_REGISTERS(bits, name " " R##D(d) ", " R##A(a) ", " R##B(b) ", " R##C(c))              \
                 ::"l"(input + 3 * first), "l"(output + first) : "memory");                               \
  }                                                                                                       \
  template <> void test<number>() { test_product(name, kernel<number>, a_format, b_format, c_format); }

/// A load or a store. %2 is a tile in shared memory, %3 a row of it for each lane, and %4 the global input.
#define MOVE(...) NUMBERED_MOVE(__COUNTER__, __VA_ARGS__)
#define NUMBERED_MOVE(number, bits, code)                                                                 \
  template <> __global__ void kernel<number>(const uint32_t* input, uint32_t* output) {                   \
    __shared__ __align__(128) uint32_t tile[tile_words];                                                  \
    copy_tile(tile, input + tile_words);                                                                  \
    const int first = threadIdx.x * registers * (bits / 32);                                              \
    asm volatile(ON_REGISTERS(bits, code) ::"l"(input + 3 * first), "l"(output + first), "l"(tile),       \
                 "l"(tile + threadIdx.x * 11 % 32 * 12), "l"(input + tile_words) : "memory");             \
    copy_tile(output + tile_words, tile);                                                                 \
  }                                                                                                       \
  template <> void test<number>() { test_move(code, kernel<number>); }
// clang-format on

__device__ __noinline__ void copy_tile(uint32_t* to, const uint32_t* from) {
  __syncwarp();
#pragma unroll 1
  for (int i = threadIdx.x; i < tile_words / 4; i += 32)
    reinterpret_cast<uint4*>(to)[i] = reinterpret_cast<const uint4*>(from)[i];
  __syncwarp();
}

constexpr int first_test = __COUNTER__ + 1;

#define MMA(shape, types, a, b, c, A, B, C) \
  PRODUCT(32, "mma.sync.aligned." #shape ".row.col." types, a, b, c, C, A, B, C)
#define INTEGER_MMA(shape, types, A, B, C) MMA(shape, types, s32, s32, s32, A, B, C)
#define DOUBLE_MMA(shape, mode, A, B, C) \
  PRODUCT(64, "mma.sync.aligned." #shape ".row.col" mode ".f64.f64.f64.f64", f64, f64, f64, C, A, B, C)

MMA(m16n8k8, "f32.f16.f16.f32", f16, f16, f32, 2, 1, 4)
MMA(m16n8k16, "f32.f16.f16.f32", f16, f16, f32, 4, 2, 4)
MMA(m16n8k8, "f16.f16.f16.f16", f16, f16, f16, 2, 1, 2)
MMA(m16n8k16, "f16.f16.f16.f16", f16, f16, f16, 4, 2, 2)
MMA(m16n8k8, "f32.bf16.bf16.f32", bf16, bf16, f32, 2, 1, 4)
MMA(m16n8k16, "f32.bf16.bf16.f32", bf16, bf16, f32, 4, 2, 4)
MMA(m16n8k4, "f32.tf32.tf32.f32", tf32, tf32, f32, 2, 1, 4)
MMA(m16n8k8, "f32.tf32.tf32.f32", tf32, tf32, f32, 4, 2, 4)
MMA(m16n8k32, "f32.e4m3.e4m3.f32", e4m3, e4m3, f32, 4, 2, 4)
MMA(m16n8k32, "f32.e5m2.e5m2.f32", e5m2, e5m2, f32, 4, 2, 4)
MMA(m16n8k32, "f32.e4m3.e5m2.f32", e4m3, e5m2, f32, 4, 2, 4)
MMA(m16n8k32, "f16.e5m2.e4m3.f16", e5m2, e4m3, f16, 4, 2, 2)
MMA(m16n8k16, "f32.e5m2.e4m3.f32", e5m2, e4m3, f32, 2, 1, 4)
MMA(m16n8k16, "f16.e4m3.e4m3.f16", e4m3, e4m3, f16, 2, 1, 2)
DOUBLE_MMA(m8n8k4, "", 1, 1, 2)
DOUBLE_MMA(m8n8k4, ".rz", 1, 1, 2)
DOUBLE_MMA(m16n8k4, "", 2, 1, 4)
DOUBLE_MMA(m16n8k8, "", 4, 2, 4)
DOUBLE_MMA(m16n8k16, "", 8, 4, 4)
DOUBLE_MMA(m16n8k16, ".rp", 8, 4, 4)

#define QUAD_PAIRS(layouts)                                                                     \
  PRODUCT(32, "mma.sync.aligned.m8n8k4." layouts ".f32.f16.f16.f32", f16, f16, f32, 8, 2, 2, 8) \
  PRODUCT(32, "mma.sync.aligned.m8n8k4." layouts ".f32.f16.f16.f16", f16, f16, f16, 8, 2, 2, 4) \
  PRODUCT(32, "mma.sync.aligned.m8n8k4." layouts ".f16.f16.f16.f16", f16, f16, f16, 4, 2, 2, 4)

QUAD_PAIRS("row.col")
QUAD_PAIRS("row.row")
QUAD_PAIRS("col.col")
QUAD_PAIRS("col.row")

#define INTEGER_TYPES(shape, bits, ...)                                      \
  INTEGER_MMA(shape, "s32.s" #bits ".s" #bits ".s32", __VA_ARGS__)           \
  INTEGER_MMA(shape, "s32.u" #bits ".s" #bits ".s32", __VA_ARGS__)           \
  INTEGER_MMA(shape, "satfinite.s32.s" #bits ".u" #bits ".s32", __VA_ARGS__) \
  INTEGER_MMA(shape, "satfinite.s32.u" #bits ".u" #bits ".s32", __VA_ARGS__)
#define SINGLE_BITS(shape, ...)                             \
  INTEGER_MMA(shape, "s32.b1.b1.s32.and.popc", __VA_ARGS__) \
  INTEGER_MMA(shape, "s32.b1.b1.s32.xor.popc", __VA_ARGS__)

INTEGER_TYPES(m8n8k16, 8, 1, 1, 2)
INTEGER_TYPES(m16n8k16, 8, 2, 1, 4)
INTEGER_TYPES(m16n8k32, 8, 4, 2, 4)
INTEGER_TYPES(m8n8k32, 4, 1, 1, 2)
INTEGER_TYPES(m16n8k32, 4, 2, 1, 4)
INTEGER_TYPES(m16n8k64, 4, 4, 2, 4)
SINGLE_BITS(m8n8k128, 1, 1, 2)
SINGLE_BITS(m16n8k128, 2, 1, 4)
SINGLE_BITS(m16n8k256, 4, 2, 4)

#define WMMA(bits, layouts, rest, factor, accumulator, ...) \
  PRODUCT(bits, "wmma.mma.sync.aligned." layouts "." rest, factor, factor, accumulator, __VA_ARGS__)
#define WMMA_LAYOUTS(bits, ...)      \
  WMMA(bits, "row.col", __VA_ARGS__) \
  WMMA(bits, "row.row", __VA_ARGS__) \
  WMMA(bits, "col.col", __VA_ARGS__) \
  WMMA(bits, "col.row", __VA_ARGS__)
#define WMMA_SHAPE(shape, bf16_a, bf16_b, s8_a, s8_b)                            \
  WMMA_LAYOUTS(32, #shape ".f32.f32", f16, f32, 8, 8, 8, 8)                      \
  WMMA(32, "row.col", #shape ".f16.f16", f16, f16, 4, 8, 8, 4)                   \
  WMMA(32, "col.row", #shape ".f32.f16", f16, f16, 8, 8, 8, 4)                   \
  WMMA(32, "row.row", #shape ".f16.f32", f16, f32, 4, 8, 8, 8)                   \
  WMMA_LAYOUTS(32, #shape ".f32.bf16.bf16.f32", bf16, f32, 8, bf16_a, bf16_b, 8) \
  WMMA_LAYOUTS(32, #shape ".s32.s8.s8.s32", s32, s32, 8, s8_a, s8_b, 8)          \
  WMMA(32, "row.col", #shape ".s32.u8.u8.s32.satfinite", s32, s32, 8, s8_a, s8_b, 8)

WMMA_SHAPE(m16n16k16, 4, 4, 2, 2)
WMMA_SHAPE(m32n8k16, 8, 2, 4, 1)
WMMA_SHAPE(m8n32k16, 2, 8, 1, 4)
WMMA_LAYOUTS(32, "m16n16k8.f32.tf32.tf32.f32", tf32, f32, 8, 4, 4, 8)
WMMA_LAYOUTS(64, "m8n8k4.f64.f64.f64.f64", f64, f64, 2, 1, 1, 2)
WMMA(64, "row.col", "m8n8k4.rm.f64.f64.f64.f64", f64, f64, 2, 1, 1, 2)
WMMA(32, "row.col", "m8n8k32.s32.s4.s4.s32", s32, s32, 2, 1, 1, 2)
WMMA(32, "row.col", "m8n8k32.s32.u4.u4.s32.satfinite", s32, s32, 2, 1, 1, 2)
PRODUCT(32, "wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", s32, s32, s32, 2, 1, 1, 2)
PRODUCT(32, "wmma.mma.and.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", s32, s32, s32, 2, 1, 1, 2)

#define WMMA_LOAD(bits, matrix, rest, count, address) \
  MOVE(bits, "wmma.load." matrix ".sync.aligned." rest " " R##count(d) ", " address)
#define WMMA_LOADS(bits, matrix, rest, count)             \
  WMMA_LOAD(bits, matrix, "row." rest, count, "[%2], 48") \
  WMMA_LOAD(bits, matrix, "col." rest, count, "[%4], 48")
#define WMMA_ACCUMULATORS(bits, rest, count)                                     \
  WMMA_LOADS(bits, "c", rest, count)                                             \
  MOVE(bits, "wmma.store.d.sync.aligned.row." rest " [%2], " R##count(c) ", 48") \
  MOVE(bits, "wmma.store.d.sync.aligned.col." rest " [%2], " R##count(c))
#define WMMA_FRAGMENTS(shape, bf16_a, bf16_b, s8_a, s8_b) \
  WMMA_LOADS(32, "a", #shape ".f16", 8)                   \
  WMMA_LOADS(32, "b", #shape ".f16", 8)                   \
  WMMA_LOADS(32, "a", #shape ".bf16", bf16_a)             \
  WMMA_LOADS(32, "b", #shape ".bf16", bf16_b)             \
  WMMA_LOADS(32, "a", #shape ".s8", s8_a)                 \
  WMMA_LOADS(32, "b", #shape ".u8", s8_b)                 \
  WMMA_ACCUMULATORS(32, #shape ".f16", 4)                 \
  WMMA_ACCUMULATORS(32, #shape ".f32", 8)                 \
  WMMA_ACCUMULATORS(32, #shape ".s32", 8)

WMMA_FRAGMENTS(m16n16k16, 4, 4, 2, 2)
WMMA_FRAGMENTS(m32n8k16, 8, 2, 4, 1)
WMMA_FRAGMENTS(m8n32k16, 2, 8, 1, 4)
WMMA_LOADS(32, "a", "m16n16k8.tf32", 4)
WMMA_LOADS(32, "b", "m16n16k8.tf32", 4)
WMMA_ACCUMULATORS(32, "m16n16k8.f32", 8)
WMMA_LOADS(64, "a", "m8n8k4.f64", 1)
WMMA_LOADS(64, "b", "m8n8k4.f64", 1)
WMMA_ACCUMULATORS(64, "m8n8k4.f64", 2)
WMMA_LOAD(32, "a", "row.m8n8k32.s4", 1, "[%2], 64")
WMMA_LOAD(32, "b", "col.m8n8k32.u4", 1, "[%4]")
WMMA_ACCUMULATORS(32, "m8n8k32.s32", 2)
WMMA_LOAD(32, "a", "row.m8n8k128.b1", 1, "[%2]")
WMMA_LOAD(32, "b", "col.m8n8k128.b1", 1, "[%4], 256")
WMMA_ACCUMULATORS(32, "m8n8k128.s32", 2)

#define SMALL_MATRICES(count, form)                                                 \
  MOVE(32, "ldmatrix.sync.aligned.m8n8.x" #count form ".b16 " R##count(d) ", [%3]") \
  MOVE(32, "stmatrix.sync.aligned.m8n8.x" #count form ".b16 [%3], " R##count(a))

SMALL_MATRICES(1, "")
SMALL_MATRICES(2, "")
SMALL_MATRICES(4, "")
SMALL_MATRICES(1, ".trans")
SMALL_MATRICES(2, ".trans")
SMALL_MATRICES(4, ".trans")
MOVE(32, "movmatrix.sync.aligned.m8n8.trans.b16 d0, a0")

constexpr int test_count = __COUNTER__ - first_test;

int main() {
  printf("The mixes of operands:");
  for (const char* name : mix_names) printf(" %s;", name);
  printf("\n");
  []<int... n>(std::integer_sequence<int, n...>) { (test<first_test + n>(), ...); }
  (std::make_integer_sequence<int, test_count>());
}
