/// @file
/// The driver's rules for a tensor map. It answers every breach with the same error, so each is explained
/// here.
#include "sim/host/tensor_maps.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include "sim/device/tensor_map.hpp"
#include "sim/exec/program.hpp"
#include "sim/host/failure.hpp"

namespace warpschool::sim {
namespace {

static_assert(sizeof(CUtensorMap) == TensorMap::bytes);

template <class... Values>
[[noreturn]] void refuse_map(fmt::format_string<Values...> explanation, Values&&... values) {
  throw Failure{cudaErrorInvalidValue, fmt::format(explanation, std::forward<Values>(values)...)};
}

/// One element of an array of arguments, which must be from 1 to `most`.
uint64_t checked_count(const char* array, size_t index, uint64_t value, uint64_t most) {
  if (value == 0 || value > most)
    refuse_map("{}[{}] is {}, but must be from 1 to {}", array, index, value, most);
  return value;
}

uint64_t checked_tensor_address(const void* pointer) {
  constexpr int address_bits = 57;
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (address % bulk_chunk_bytes != 0)
    refuse_map("globalAddress must be a multiple of 16, but lies {} past one", address % bulk_chunk_bytes);
  if (address >> address_bits != 0) refuse_map("globalAddress is {}, which no memory can have", pointer);
  return address;
}

void take_modes(TensorMap& map, const TensorMapArguments& given) {
  const auto check = [](const char* name, int value, int last) {
    if (value < 0 || value > last) refuse_map("{} is {}, but this card has only 0 to {}", name, value, last);
  };
  check("tensorDataType", given.type, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ);
  check("interleave", given.interleave, CU_TENSOR_MAP_INTERLEAVE_32B);
  check("swizzle", given.swizzle, CU_TENSOR_MAP_SWIZZLE_128B);
  check("l2Promotion", given.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  check("oobFill", given.fill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
  map.type = static_cast<ElementType>(given.type);
  map.swizzle_span = swizzle_chunk_bytes << given.swizzle;
  map.fills_with_nan = given.fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
  if (map.fills_with_nan && !is_floating(map.type))
    refuse_map("oobFill asks for NaN, which {} does not have", name_of(map.type));
  if (given.interleave == CU_TENSOR_MAP_INTERLEAVE_NONE) return;
  if (given.rank < 3)
    refuse_map("an interleaved layout needs 3 dimensions or more, but tensorRank is {}", given.rank);
  throw Unsupported("tensor maps with an interleaved layout");
}

void take_dimensions(TensorMap& map, const TensorMapArguments& given) {
  constexpr uint64_t largest_size = uint64_t{1} << 32;
  constexpr uint64_t largest_box = 256;
  constexpr uint64_t largest_step = 8;
  constexpr int stride_bits = 40;
  if (given.rank == 0 || given.rank > most_dimensions)
    refuse_map("tensorRank is {}, but must be from 1 to {}", given.rank, most_dimensions);
  require(given.sizes != nullptr && given.box != nullptr && given.steps != nullptr,
          "globalDim, boxDim and elementStrides must each be an array with a number for every dimension");
  require(given.strides != nullptr,
          "globalStrides is null; the driver wants an array even for one dimension");
  map.rank = given.rank;
  for (size_t i = 0; i < map.rank; ++i) {
    map.sizes[i] = checked_count("globalDim", i, given.sizes[i], largest_size);
    map.box[i] = checked_count("boxDim", i, given.box[i], largest_box);
    map.steps[i] = checked_count("elementStrides", i, given.steps[i], largest_step);
  }
  for (size_t i = 0; i + 1 < map.rank; ++i) {
    const uint64_t stride = map.strides[i] = given.strides[i];
    if (stride >> stride_bits != 0)
      refuse_map("globalStrides[{}] is {}, but must be less than 2^40", i, stride);
    if (stride % bulk_chunk_bytes == 0) continue;
    refuse_map(
        "globalStrides[{}] is {}, but must be a multiple of 16. It is the stride of dimension {}, in bytes, "
        "since "
        "the array leaves dimension 0 out. Rows of another length need padding",
        i, stride, i + 1);
  }
}

void check_box_size(const TensorMap& map, const DeviceSpec& card) {
  const std::string row = fmt::format("boxDim[0] is {}, so a row of the box has {} bytes of {}", map.box[0],
                                      map.row_bytes(), name_of(map.type));
  if (map.row_bytes() % bulk_chunk_bytes != 0) refuse_map("{}, but must have a multiple of 16", row);
  if (map.is_swizzled() && map.row_bytes() > map.swizzle_span)
    refuse_map("{0}, but under the {1}-byte swizzle it may have only {1}", row, map.swizzle_span);
  // The driver divides by the first element stride too, although TMA ignores that one.
  uint64_t bytes = size_of(map.type);
  for (size_t i = 0; i < map.rank; ++i) bytes *= map.box[i] / map.steps[i];
  if (bytes > card.shared_bytes_per_sm)
    refuse_map("a box has {} bytes, but an SM has only {} of shared memory", map.box_bytes(),
               card.shared_bytes_per_sm);
}

}  // namespace

void encode_tensor_map(void* memory, const TensorMapArguments& given, const DeviceSpec& card, LineId line) {
  constexpr int first_with_tma = 90;
  if (card.compute_capability < first_with_tma) {
    throw Failure{cudaErrorNotSupported,
                  fmt::format("the card `{}` has no TMA; compile with -arch=sm_90", card.name)};
  }
  require(memory != nullptr, "tensorMap is null");
  TensorMap map{.address = checked_tensor_address(given.address), .encoded_at = line};
  take_dimensions(map, given);
  take_modes(map, given);
  check_box_size(map, card);
  map.write(memory);
}

void replace_tensor_address(void* memory, const void* address) {
  require(memory != nullptr, "tensorMap is null");
  require(address != nullptr, "globalAddress is null");
  std::optional<TensorMap> map = TensorMap::read(memory);
  if (!map) refuse_map("tensorMap holds no map that cuTensorMapEncodeTiled has made");
  map->address = checked_tensor_address(address);
  map->write(memory);
}

}  // namespace warpschool::sim
