/// @file
/// Stores tensor maps, and walks through their boxes.
#include "sim/device/tensor_map.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <type_traits>

namespace warpschool::sim {
namespace {

constexpr std::pair<std::string_view, size_t> element_types[] = {
    {"UINT8", 1},       {"UINT16", 2},   {"UINT32", 4},      {"INT32", 4},   {"UINT64", 8},
    {"INT64", 8},       {"FLOAT16", 2},  {"FLOAT32", 4},     {"FLOAT64", 8}, {"BFLOAT16", 2},
    {"FLOAT32_FTZ", 4}, {"TFLOAT32", 4}, {"TFLOAT32_FTZ", 4}};

/// The checksum lies in a stored map's last bytes.
constexpr size_t checksum_offset = TensorMap::bytes - sizeof(size_t);
static_assert(sizeof(TensorMap) <= checksum_offset && std::is_trivially_copyable_v<TensorMap>);

size_t checksum_of(const void* memory) {
  return std::hash<std::string_view>()({static_cast<const char*>(memory), checksum_offset});
}

}  // namespace

size_t size_of(ElementType type) { return element_types[static_cast<size_t>(type)].second; }

std::string_view name_of(ElementType type) { return element_types[static_cast<size_t>(type)].first; }

std::optional<TensorMap> TensorMap::read(const void* memory) {
  const size_t checksum = checksum_of(memory);
  if (std::memcmp(static_cast<const char*>(memory) + checksum_offset, &checksum, sizeof checksum) != 0)
    return std::nullopt;
  TensorMap map;
  std::memcpy(&map, memory, sizeof map);
  return map;
}

void TensorMap::write(void* memory) const {
  std::memset(memory, 0, bytes);
  std::memcpy(memory, this, sizeof *this);
  const size_t checksum = checksum_of(memory);
  std::memcpy(static_cast<char*>(memory) + checksum_offset, &checksum, sizeof checksum);
}

uint32_t TensorMap::row_bytes() const { return box[0] * size_of(type); }

uint64_t TensorMap::row_count() const {
  uint64_t rows = 1;
  for (size_t dimension = 1; dimension < rank; ++dimension) rows *= box_count(dimension);
  return rows;
}

std::vector<BoxPiece> TensorMap::pieces(const PerDimension<int32_t>& corner) const {
  // Every row that lies in the tensor at all has the same bytes inside it.
  const auto width = static_cast<int64_t>(size_of(type));
  const uint32_t length = row_bytes();
  const auto clipped = [&](int64_t element) {
    return static_cast<uint32_t>(std::clamp<int64_t>((element - corner[0]) * width, 0, length));
  };
  const uint32_t begin = clipped(0);
  const uint32_t end = clipped(static_cast<int64_t>(sizes[0]));

  const auto rows = static_cast<uint32_t>(row_count());
  std::vector<BoxPiece> all;
  all.reserve(rows);
  for (uint32_t row = 0; row < rows; ++row) {
    uint64_t start = address + corner[0] * width;
    bool is_inside = begin < end;
    for (uint32_t dimension = 1, rest = row; dimension < rank; rest /= box_count(dimension++)) {
      const int64_t index = corner[dimension] + int64_t{rest % box_count(dimension)} * steps[dimension];
      is_inside &= static_cast<uint64_t>(index) < sizes[dimension];
      start += index * strides[dimension - 1];
    }
    const uint32_t offset = row * row_pitch();
    if (!is_inside) {
      all.push_back({offset, length, std::nullopt});
      continue;
    }
    if (begin > 0) all.push_back({offset, begin, std::nullopt});
    all.push_back({offset + begin, end - begin, start + begin});
    if (end < length) all.push_back({offset + end, length - end, std::nullopt});
  }
  return all;
}

}  // namespace warpschool::sim
