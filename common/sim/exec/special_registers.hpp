/// @file
/// The registers through which a thread learns who it is: `%tid.x` is `threadIdx.x`, and so on.
#pragma once

#include <optional>
#include <string_view>

#include "sim/exec/instruction.hpp"

namespace warpschool::sim {

struct Block;
struct DeviceSpec;
struct Launch;
struct Warp;

/// The slot of a special register, if the name is one.
std::optional<Slot> special_register(std::string_view name);

/// The slot of a kernel's argument with this index in Function::arguments.
Slot argument_register(size_t index);

/// Fills in the registers that differ between the threads of a block.
void set_special_registers(Warp& warp, const Launch& launch);

/// Fills in the registers that all threads of a block share.
void set_special_registers(Block& block, const Launch& launch, const DeviceSpec& spec);

}  // namespace warpschool::sim
