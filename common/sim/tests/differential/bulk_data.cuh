/// @file
/// The operands of the differential test of bulk copies, and buffers that hold them.
#pragma once

#include <cstring>
#include <vector>

#include "bulk_kernels.cuh"

using Bytes = std::vector<uint8_t>;  ///< The contents of a buffer.
bool prints_bytes = false;           ///< Whether each buffer is printed whole, before and after its kernel.

/// The types of a tensor map, in the order of CUtensorMapDataType.
constexpr struct {
  const char* name;
  int bytes;
  int fraction_bits;  // 0 for an integer.
} types[] = {{"u8", 1, 0},       {"u16", 2, 0},   {"u32", 4, 0},      {"s32", 4, 0},  {"u64", 8, 0},
             {"s64", 8, 0},      {"f16", 2, 10},  {"f32", 4, 23},     {"f64", 8, 52}, {"bf16", 2, 7},
             {"f32.ftz", 4, 23}, {"tf32", 4, 23}, {"tf32.ftz", 4, 23}};

/// An index into `types`.
enum Type { u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz, type_count };

/// The name of each Operation.
constexpr const char* operations[] = {"load", "store", "add", "min", "max", "inc", "dec", "and", "or", "xor"};

/// The next number of SplitMix64, the same on every machine.
uint64_t random_bits() {
  static uint64_t state = 0;
  uint64_t bits = state += 0x9e37'79b9'7f4a'7c15;
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

/// A random number, which may be either end.
int between(int low, int high) { return low + static_cast<int>(random_bits() % (high - low + 1)); }

/// So many random bytes, rounded up to whole words.
Bytes random_bytes(size_t count) {
  Bytes bytes((count + 7) / 8 * 8);
  for (size_t i = 0; i < count; i += 8) *reinterpret_cast<uint64_t*>(&bytes[i]) = random_bits();
  return bytes;
}

/// A tile of one of two operands: 32 corner values against each other, and then random ones.
Bytes operands(Type type, bool is_second) {
  const int width = types[type].bytes;
  const uint64_t sign = uint64_t{1} << (8 * width - 1);
  const uint64_t normal = uint64_t{1} << types[type].fraction_bits;
  const uint64_t infinity = sign - normal;
  const uint64_t one = infinity / 2 & infinity;
  const uint64_t half_ulp = one - (types[type].fraction_bits + 1) * normal;
  // The last few are ties for tf32.
  const uint64_t sizes[] = {0,
                            1,
                            normal - 1,
                            normal,
                            normal + 1,
                            one,
                            one + 1,
                            half_ulp,
                            infinity - 1,
                            infinity,
                            infinity + 1,
                            infinity + normal / 2 + 2,
                            sign - 1,
                            one + 0x1000,
                            one + 0x3000,
                            0x3000};
  Bytes bytes = random_bytes(tile_bytes);
  for (int i = 0; i < tile_bytes / width; ++i) {
    const int corner = is_second ? i % 32 : i / 32;
    uint64_t value = random_bits();
    if (i % 2 == 0) value = (value & sign) | (one + value % (4 * normal));  // Sums that round and cancel.
    if (i < 1024) value = sizes[corner % 16] | (corner < 16 ? 0 : sign);
    std::memcpy(&bytes[i * width], &value, width);
  }
  return bytes;
}

/// Bytes in device memory.
struct Buffer {
  explicit Buffer(const Bytes& bytes) : size(bytes.size()) {
    cudaMalloc(&data, size);
    cudaMemcpy(data, bytes.data(), size, cudaMemcpyHostToDevice);
    print("before", bytes);
  }
  ~Buffer() { cudaFree(data); }

  static void print(const char* when, const Bytes& bytes) {
    if (!prints_bytes) return;
    std::printf("\n%s ", when);
    for (const uint8_t byte : bytes) std::printf("%02x", byte);
    std::printf("\n");
  }

  [[nodiscard]] uint4* tile() const { return reinterpret_cast<uint4*>(data); }

  [[nodiscard]] unsigned hash() const {
    Bytes bytes(size);
    cudaMemcpy(bytes.data(), data, size, cudaMemcpyDeviceToHost);
    print("after", bytes);
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i += 8) {
      hash = (hash ^ *reinterpret_cast<const uint64_t*>(&bytes[i])) * 0x9e37'79b9'7f4a'7c15;
      hash ^= hash >> 32;
    }
    return static_cast<unsigned>(hash);
  }

  char* data = nullptr;
  size_t size;
};
