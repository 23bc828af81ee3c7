/// @file
/// Bulk copies and TMA: a hash of every byte that each leaves in shared and global memory, and what the
/// encoder of tensor maps answers. With any argument, the bytes themselves are printed too.
#include <cudaTypedefs.h>

#include <algorithm>
#include <string>

#include "bulk_data.cuh"
#include "transcript.hpp"

void report(const std::string& name, const Buffer& global, const Buffer& tile) {
  if (cudaDeviceSynchronize() != cudaSuccess)
    return (void)std::printf("%s: the kernel fails\n", name.c_str());
  const unsigned global_hash = global.hash();
  std::printf("%s: %08x %08x\n", name.c_str(), global_hash, tile.hash());
}

template <class Function>
Function driver_function(const char* name) {
  void* function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
  return reinterpret_cast<Function>(function);
}

/// The arguments of cuTensorMapEncodeTiled.
struct Tensor {
  int type = f32;
  int rank = 2;
  cuuint64_t sizes[6] = {64, 64, 1, 1, 1, 1};
  cuuint64_t strides[5] = {256, 16384, 16384, 16384, 16384};
  cuuint32_t box[6] = {8, 8, 1, 1, 1, 1};
  cuuint32_t steps[6] = {1, 1, 1, 1, 1, 1};
  int interleave = 0, swizzle = 0, promotion = 0, fill = 0;
  bool has_strides = true;

  CUresult encode(CUtensorMap* map, void* address) const {
    return driver_function<PFN_cuTensorMapEncodeTiled_v12000>("cuTensorMapEncodeTiled")(
        map, CUtensorMapDataType(type), rank, address, sizes, has_strides ? strides : nullptr, box, steps,
        CUtensorMapInterleave(interleave), CUtensorMapSwizzle(swizzle), CUtensorMapL2promotion(promotion),
        CUtensorMapFloatOOBfill(fill));
  }

  [[nodiscard]] int box_bytes() const {
    int bytes = box[0] * types[type].bytes;
    for (int i = 1; i < rank; ++i) bytes *= (box[i] + steps[i] - 1) / steps[i];
    return bytes;
  }
};

template <class T>
std::string list(const char* name, const T* values, int count) {
  std::string text = count > 0 ? name : "";
  for (int i = 0; i < count; ++i) text += (i == 0 ? " " : ",") + std::to_string(values[i]);
  return text;
}

void run(const Tensor& tensor, BoxCopy copy, const Bytes& global_bytes, const Bytes& tile_bytes) {
  const Buffer global(global_bytes), tile(tile_bytes);
  const int rank = copy.rank = tensor.rank;
  if (copy.bytes == 0) copy.bytes = tensor.box_bytes();
  const std::string name = std::string(operations[copy.operation]) + " " + types[tensor.type].name +
                           list(" sizes", tensor.sizes, rank) + list(" strides", tensor.strides, rank - 1) +
                           list(" box", tensor.box, rank) + list(" steps", tensor.steps, rank) +
                           list(" at", copy.corner, rank) + list(" swizzle", &tensor.swizzle, 1) +
                           list(" fill", &tensor.fill, 1) + list(" offset", &copy.offset, 1);
  CUtensorMap map;
  if (tensor.encode(&map, global.data) != CUDA_SUCCESS)
    return (void)std::printf("%s: no map\n", name.c_str());
  copy_box<<<1, block_size>>>(map, copy, tile.tile());
  report(name, global, tile);
}

/// A box of random shape, which often hangs over the edges of its tensor.
void random_box(Operation operation, int rank, int swizzle) {
  Tensor tensor{
      .type = operation == add ? u32 : between(0, type_count - 1), .rank = rank, .swizzle = swizzle};
  tensor.fill = types[tensor.type].fraction_bits != 0 ? between(0, 1) : 0;
  BoxCopy copy{.operation = operation, .offset = 128 * between(0, 9)};
  const int width = types[tensor.type].bytes;
  const int chunk = 16 / width;
  const int most_chunks = swizzle == 0 ? 9 : 1 << swizzle;
  const int chunks = between(0, 1) == 0 ? most_chunks : between(1, most_chunks);
  const int lowest = operation == load ? -2 : 0;  // Only a load may start before the tensor.
  tensor.box[0] = chunks * chunk;
  tensor.sizes[0] = between(1, (chunks + 3) * chunk);
  tensor.steps[0] = between(0, 3) == 0 ? between(2, 8) : 1;
  copy.corner[0] = between(lowest, static_cast<int>(tensor.sizes[0]) / chunk) * chunk;
  size_t bytes = (tensor.sizes[0] + chunk - 1) / chunk * 16;
  const int longest[] = {0, 0, 40, 9, 4, 3};
  for (int i = 1; i < rank; ++i) {
    tensor.box[i] = between(1, longest[rank]);
    tensor.sizes[i] = between(2, longest[rank] + 1);
    tensor.steps[i] = between(0, 3) == 0 ? between(2, rank == 2 ? 8 : 3) : 1;
    copy.corner[i] = between(lowest / 2, static_cast<int>(tensor.sizes[i]) / 2);
    tensor.strides[i - 1] = bytes + 16 * between(0, 1);
    bytes = tensor.strides[i - 1] * tensor.sizes[i];
  }
  const Bytes global = random_bytes(bytes);
  run(tensor, copy, global, random_bytes(tile_bytes));
}

void boxes() {
  for (const Operation operation : {load, load, store, add}) {
    for (int i = 0; i < 60; ++i) random_box(operation, i % 5 + 1, i % 4);
  }
}

/// An operation on a whole tile of corner and random operands.
void on_operands(Operation operation, Type type) {
  const auto row = static_cast<cuuint32_t>(256 / types[type].bytes);
  const Bytes first = operands(type, false);
  run({.type = type, .sizes = {row, 64}, .box = {row, 64}}, {operation}, first, operands(type, true));
}

void on_default_tensor(const BoxCopy& copy) { run({}, copy, Bytes(16384), Bytes(tile_bytes)); }

void values() {
  for (int type = 0; type < type_count; ++type) {
    for (const Operation operation : {load, store}) on_operands(operation, Type(type));
  }
  for (const Type type : {u32, s32, u64, f16, bf16, f32, f64, f32_ftz, tf32, tf32_ftz})
    on_operands(add, type);
  for (const Operation operation : {minimum, maximum}) {
    for (const Type type : {u32, s32, u64, s64, f16, bf16}) on_operands(operation, type);
  }
  for (const Operation operation : {increment, decrement}) on_operands(operation, u32);
  for (const Operation operation : {bit_and, bit_or, bit_xor}) {
    for (const Type type : {u32, s32, u64}) on_operands(operation, type);
  }
}

void reduce(int form, const std::string& operation, std::string type_name, bool to_neighbour) {
  const std::string name = operation + "." + type_name + (to_neighbour ? " to shared" : " to global");
  if (type_name == "b32" || type_name == "b64") type_name[0] = 'u';
  const auto type = Type(std::ranges::find_if(types, [&](auto it) { return it.name == type_name; }) - types);
  const Bytes first = operands(type, false);
  Bytes second = operands(type, true);
  if (to_neighbour) second.insert(second.end(), first.begin(), first.end());
  const Buffer global(first), tile(second);
  if (to_neighbour) copy_to_neighbour<<<2, block_size>>>(form, tile.tile());
  if (!to_neighbour) copy_bytes<<<1, block_size>>>(form, global.data, 0, tile_bytes, tile.tile());
  report(name, global, tile);
}

void plain_copies() {
  for (const int form : {plain_load, plain_store}) {
    for (const int bytes : {0, 16, 48, 4112}) {
      const Buffer global(random_bytes(8192)), tile(random_bytes(tile_bytes));
      copy_bytes<<<1, block_size>>>(form, global.data + 80, 48, bytes, tile.tile());
      report(list(form == plain_load ? "load" : "store", &bytes, 1), global, tile);
    }
  }
#define GLOBAL(number, operation, type) reduce(number, operation, type, false);
  INTEGER_REDUCTIONS(GLOBAL)
  OTHER_REDUCTIONS(GLOBAL)
}

void clusters() {
  reduce(plain_store, "copy", "u8", true);
#define NEIGHBOUR(number, operation, type) reduce(number, operation, type, true);
  INTEGER_REDUCTIONS(NEIGHBOUR)
  for (const uint16_t mask : {0b1111, 0b0001, 0b1010}) {
    const Buffer global(random_bytes(16384)), tiles(random_bytes(4 * tile_bytes));
    const Tensor tensor{.box = {32, 16}, .swizzle = CU_TENSOR_MAP_SWIZZLE_128B};
    CUtensorMap map;
    tensor.encode(&map, tiles.data);
    driver_function<PFN_cuTensorMapReplaceAddress_v12000>("cuTensorMapReplaceAddress")(&map, global.data);
    multicast<<<4, block_size>>>(map, {.corner = {40, -3}, .bytes = tensor.box_bytes()}, global.data, mask,
                                 tiles.tile());
    report(list("multicast", &mask, 1), global, tiles);
  }
}

/// Prints what the encoder answers, for each of some values `v`, once a statement has changed its arguments.
#define ENCODE(statement, ...)                                                                 \
  std::printf("%s:", #statement);                                                              \
  for (const long long v : std::initializer_list<long long>{__VA_ARGS__}) {                    \
    Tensor t;                                                                                  \
    char* address = global.data;                                                               \
    char* map = reinterpret_cast<char*>(maps);                                                 \
    statement;                                                                                 \
    std::printf(" %lld gives %d;", v, t.encode(reinterpret_cast<CUtensorMap*>(map), address)); \
  }                                                                                            \
  std::printf("\n")

void encoder() {
  const Buffer global(Bytes(16384));
  CUtensorMap maps[2];
  ENCODE(map += v, 0, 8, 16, 32, 64);
  ENCODE(map = nullptr, 0);
  ENCODE((t.rank = v, t.has_strides = false), 1, 2);
  ENCODE(address += v, 4, 8, 16);
  ENCODE(address = reinterpret_cast<char*>(v), 0, 16, 1LL << 48, 1LL << 56, 1LL << 57, -16);
  ENCODE(address = map, 0);
  ENCODE((t.type = v, t.box[0] = 128, t.sizes[0] = 128), -1, 0, 12, 13, 14, 15, 16);
  ENCODE(t.rank = v, 0, 1, 5, 6);
  ENCODE(t.sizes[0] = v, 0, 1, 65, 1LL << 32, (1LL << 32) + 1);
  ENCODE(t.sizes[1] = v, 0, 1, 1LL << 32, (1LL << 32) + 1);
  ENCODE(t.sizes[2] = v, 0);
  ENCODE(t.strides[0] = v, 0, 8, 16, 64, 260, (1LL << 40) - 16, 1LL << 40, -256);
  ENCODE(t.strides[1] = v, 4);
  ENCODE((t.rank = 3, t.strides[1] = v), 0, 4, 16);
  ENCODE(t.box[0] = v, 0, 1, 2, 4, 6, 68, 256, 260);
  ENCODE(t.box[1] = v, 0, 1, 65, 256, 257);
  ENCODE((t.box[0] = 256, t.box[1] = v), 128, 226, 227, 228, 229, 255, 256);
  ENCODE((t.box[0] = t.box[1] = 256, t.steps[1] = v), 2, 8);
  ENCODE((t.box[0] = t.box[1] = 256, t.steps[0] = v), 2, 8);
  ENCODE((t.rank = 3, t.box[0] = 256, t.box[1] = 3, t.steps[1] = 2, t.box[2] = v), 114, 115, 228, 229);
  ENCODE((t.rank = 3, t.box[0] = t.box[1] = 256, t.steps[0] = 2, t.box[2] = v), 1, 2);
  ENCODE((t.rank = 3, t.box[0] = t.box[1] = 256, t.box[2] = 1, t.steps[2] = v), 1, 2);
  ENCODE((t.rank = 3, t.box[0] = 4, t.box[1] = 256, t.swizzle = 3, t.box[2] = v), 7, 8, 56, 57, 58, 256);
  ENCODE((t.rank = 5, t.box[0] = t.box[1] = t.box[2] = t.box[3] = t.box[4] = v), 8, 64, 256);
  ENCODE(t.steps[0] = v, 0, 2, 3, 8, 9);
  ENCODE(t.steps[1] = v, 0, 2, 8, 9);
  ENCODE(t.interleave = v, -1, 1, 2, 3);
  ENCODE(t.swizzle = v, -1, 1, 2, 3, 4, 5, 6, 7);
  ENCODE((t.swizzle = 1, t.box[0] = v), 4, 8, 12);
  ENCODE((t.swizzle = 2, t.box[0] = v), 12, 16, 20);
  ENCODE((t.swizzle = 3, t.box[0] = v), 4, 32, 36, 64);
  ENCODE((t.swizzle = 3, t.box[0] = 64, t.steps[0] = v), 2);
  ENCODE((t.swizzle = 3, address += v), 16, 64);
  ENCODE(t.promotion = v, -1, 3, 4);
  ENCODE(t.fill = v, -1, 1, 2);
  ENCODE((t.fill = 1, t.box[0] = 16, t.type = v), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);

  const auto replace = driver_function<PFN_cuTensorMapReplaceAddress_v12000>("cuTensorMapReplaceAddress");
  VALUE(Tensor().encode(maps, global.data));
  VALUE(replace(maps, global.data + 16));
  VALUE(replace(maps, global.data + 8));
  VALUE(replace(maps, nullptr));
  VALUE(cudaGetLastError());

  void* function = maps;
  cudaDriverEntryPointQueryResult status{};
  SHOW(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 11080, 0, &status));
  VALUE(status * 10 + (function != nullptr));
  SHOW(cudaGetDriverEntryPointByVersion("tensorMapEncodeTiled", &function, 12000, 0, &status));
  VALUE(status * 10 + (function != nullptr));
  SHOW(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 99000, 0, &status));
  SHOW(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, 7, &status));
}

int main(int argc, char**) {
  prints_bytes = argc > 1;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  PLAY(boxes);
  PLAY(values);
  PLAY(plain_copies);
  PLAY(clusters);
  PLAY(encoder);
  play("a load between chunks", [] { on_default_tensor({.corner = {2, 0}}); });
  play("a store before the tensor", [] { on_default_tensor({.operation = store, .corner = {0, -2}}); });
  play("a misaligned tile", [] { on_default_tensor({.offset = 64}); });
  play("no sum of s64", [] { on_operands(add, s64); });
  play("no minimum of f32", [] { on_operands(minimum, f32); });
}
