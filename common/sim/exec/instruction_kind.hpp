/// @file
/// The classes into which a profiler sorts instructions.
#pragma once

#include <cstdint>

namespace warpschool::ptx {
struct Statement;
}

namespace warpschool::sim {

/// What an instruction counts as in a profile.
enum class InstructionKind : uint8_t {
  other,           ///< None of those below.
  fp32_operation,  ///< An addition, subtraction or multiplication: one FLOP.
  fp32_fma,        ///< A fused multiply-add: two FLOP.
  fp64_operation,  ///< As for FP32.
  fp64_fma,        ///< As for FP32.
  division,  ///< An exact quotient, remainder, reciprocal or square root, for which ptxas inserts a routine.
  float_atomic,    ///< An atomic addition of floating-point numbers.
  read_only_load,  ///< `ld.global.nc`: no store of the kernel can change what it reads.
};

/// The kind of a statement.
InstructionKind kind_of(const ptx::Statement& statement);

}  // namespace warpschool::sim
