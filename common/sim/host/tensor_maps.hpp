/// @file
/// Makes tensor maps, with the checks of NVIDIA's driver.
#pragma once

#include <cstring>

#include "sim/device/device_spec.hpp"
#include "sim/device/lines.hpp"

namespace warpschool::sim {

/// The number in a variable of an enumerated type. A program may pass one that names no enumerator.
template <class Enum>
int number_of(const Enum& value) {
  int number = 0;
  static_assert(sizeof number == sizeof value);
  std::memcpy(&number, &value, sizeof number);
  return number;
}

/// The arguments of cuTensorMapEncodeTiled, unchecked.
struct TensorMapArguments {
  int type;                 ///< A CUtensorMapDataType.
  uint32_t rank;            ///< `tensorRank`.
  const void* address;      ///< `globalAddress`.
  const uint64_t* sizes;    ///< `globalDim`.
  const uint64_t* strides;  ///< `globalStrides`.
  const uint32_t* box;      ///< `boxDim`.
  const uint32_t* steps;    ///< `elementStrides`.
  int interleave;           ///< A CUtensorMapInterleave.
  int swizzle;              ///< A CUtensorMapSwizzle.
  int promotion;            ///< A CUtensorMapL2promotion, which changes no result.
  int fill;                 ///< A CUtensorMapFloatOOBfill.
};

/// Writes a map for this card into a CUtensorMap, on behalf of this host line.
/// @throws Failure with the rule that an argument breaks, or Unsupported.
void encode_tensor_map(void* memory, const TensorMapArguments& given, const DeviceSpec& card, LineId line);

/// Points the map in a CUtensorMap at another tensor of the same shape.
/// @throws Failure
void replace_tensor_address(void* memory, const void* address);

}  // namespace warpschool::sim
