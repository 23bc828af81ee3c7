/// @file
/// The ways in which the operands of a bulk copy can be wrong.
#pragma once

#include <span>

#include "sim/device/events.hpp"
#include "sim/device/tensor_map.hpp"

namespace warpschool::sim {

/// A bulk or tensor copy that cannot be carried out.
struct BadBulkCopy {
  /// Why not.
  enum class Reason {
    ragged_size,        ///< Its size is no multiple of 16 bytes.
    misaligned,         ///< Its source or destination is not aligned.
    outside,            ///< Its source or destination does not fit in the region.
    distant_mbarrier,   ///< Its mbarrier is in another block than its destination.
    tensor_outside,     ///< A part of the box that lies inside the tensor lies outside the region.
    tensor_unmapped,    ///< The tensor's address is not device memory.
    map_unreachable,    ///< The map is in local, shared or the host's memory.
    map_misaligned,     ///< The map is not aligned.
    not_a_map,          ///< No map has been encoded into those bytes.
    other_rank,         ///< The instruction has more or fewer coordinates than the map has dimensions.
    misaligned_corner,  ///< The box's rows do not start at a multiple of 16 bytes.
    negative_corner,    ///< A store's box starts before the tensor.
    no_such_reduction,  ///< The map's type does not have the operation.
  };

  Reason reason = Reason::outside;    ///< Why not.
  Actor actor{};                      ///< Who issues it.
  Action action = Action::load;       ///< What it would do in the region.
  const Region* region = nullptr;     ///< The memory that is wrong, if any.
  uint64_t address = 0;               ///< The first of the bytes that are wrong.
  uint64_t bytes = 0;                 ///< How many they are.
  size_t alignment = 0;               ///< What their address must be a multiple of.
  const TensorMap* map = nullptr;     ///< For a tensor copy, once its map has been read.
  std::span<const int32_t> corner{};  ///< For a tensor copy: its coordinates.
  std::string_view operation{};       ///< For a reduction: such as "add".
};

}  // namespace warpschool::sim
