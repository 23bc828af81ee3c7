/// @file
/// An instruction decoded for quick execution, and the registers that it works on.
#pragma once

#include <cstring>
#include <type_traits>
#include <vector>

#include "sim/device/events.hpp"
#include "sim/device/memory.hpp"
#include "sim/exec/aligning_allocator.hpp"
#include "sim/exec/instruction_kind.hpp"

namespace warpschool::sim {

/// One register of a whole warp. Every type is kept in 64 bits; a predicate is 0 or 1.
struct alignas(64) Register {
  PerLane<uint64_t> bits{};  ///< Each lane's value.
  LaneMask undefined = 0;    ///< The lanes whose value is undefined.
  LaneMask tainted = 0;      ///< Those of them that have a taint. The others have never been assigned.
  alignas(32) PerLane<Provenance> provenance{};  ///< For a shared address; see provenance.hpp.
  PerLane<Taint> taints{};                       ///< For tainted lanes.

  /// Gives every lane the same defined value.
  void broadcast(uint64_t value) {
    bits.fill(value);
    undefined = 0;
  }

  /// Says whether one lane is defined, and if not, why not.
  void set_taint(int lane, Taint taint) {
    const LaneMask bit = lane_bit(lane);
    undefined = taint == defined ? undefined & ~bit : undefined | bit;
    tainted = taint >= first_origin ? tainted | bit : tainted & ~bit;
    taints[lane] = taint;
  }

  /// One lane's taint; `never_written` if it has never been assigned.
  [[nodiscard]] Taint taint(int lane) const {
    if (!has_lane(undefined, lane)) return defined;
    return has_lane(tainted, lane) ? taints[lane] : never_written;
  }

  /// The lanes in which a predicate is true.
  [[nodiscard]] LaneMask true_lanes() const {
    return lanes_where([&](int lane) { return static_cast<uint32_t>(bits[lane]) & 1; });
  }
};

/// Some registers.
using Registers = std::vector<Register, AligningAllocator<Register>>;

/// The value of type T that a register's lane holds.
template <class T>
inline T from_bits(uint64_t bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return (bits & 1) != 0;
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// What a register's lane holds for this value. A signed integer is extended by its sign.
template <class T>
inline uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<uint64_t>(value);
  } else {
    return static_cast<uint64_t>(value);
  }
}

/// The sets of registers. Numbers, special registers such as %tid.x and the addresses of shared variables are
/// registers too, so that no instruction has to ask what kind of operand it has.
enum class Bank : uint8_t { frame, constant, warp, block, shared };

/// Names a register.
struct Slot {
  uint32_t index = 0;       ///< Within its bank.
  Bank bank = Bank::frame;  ///< Its bank.
  bool negated = false;     ///< For a predicate: `!` stands before it.
};

/// How a floating-point result is rounded.
enum class Rounding : uint8_t { nearest, zero, down, up };

/// The modifiers of a floating-point instruction.
struct FloatMode {
  Rounding rounding = Rounding::nearest;  ///< `.rn`, `.rz`, `.rm` or `.rp`.
  bool flushes = false;                   ///< `.ftz`: subnormal inputs and results become zero.
  bool saturates = false;                 ///< `.sat`: the result is clamped.
};

/// Where control goes after an instruction.
enum class Flow : uint8_t {
  next,    ///< To the next one.
  branch,  ///< To `target`, or to the next one where its guard is false.
  leave,   ///< Out of the function, or to the next one where its guard is false.
  call,    ///< Through the call site `target`, then to the next one.
};

/// How an instruction's outputs get their provenance.
enum class ProvenanceRule : uint8_t {
  skip,          ///< They never hold a shared address.
  none,          ///< They have none.
  copy,          ///< From the first input.
  sum,           ///< From whichever of two inputs has one.
  difference,    ///< From the first input, if the second has none.
  multiply_add,  ///< From the third input, if the others have none.
  mask,          ///< As a sum, if the mask keeps the high bits of an address.
  select,        ///< From the input that a predicate chooses.
  to_generic,    ///< It goes into the bits of a generic pointer.
  from_generic,  ///< It comes out of them.
  derived,       ///< It is mixed if any input has one.
};

struct Step;

/// Runs an instruction for the lanes of a Step.
using Handler = void (*)(Step&);

/// A decoded instruction.
struct Instruction {
  Handler run = nullptr;     ///< Runs it; null if copy_propagation.hpp has left it nothing to do.
  Handler finish = nullptr;  ///< For one at which lanes wait for each other: runs once they have all come.

  std::vector<Slot> outputs;                              ///< The registers that it writes.
  std::vector<Slot> inputs;                               ///< The registers that it reads.
  Slot guard;                                             ///< The predicate that says which lanes run it.
  bool is_guarded = false;                                ///< Whether it has a guard.
  ProvenanceRule provenance_rule = ProvenanceRule::skip;  ///< For its outputs.

  bool is_copy = false;     ///< Its one output is just its one input.
  Flow flow = Flow::next;   ///< Where control goes.
  bool has_effect = false;  ///< It does more than write its outputs: it stores, waits or exits.
  bool may_switch = false;  ///< After it, other lanes of the warp may be due to run.
  uint32_t target = 0;      ///< An instruction, a call site or a variable, as the handler needs.
  uint32_t idle_run = 0;  ///< How many in a row, from this one on, have nothing to do and can be passed over.
  uint32_t rank = 0;      ///< Lanes at the lowest rank run first; see flow.hpp.
  bool trusts_warp = false;  ///< See Access::trusts_warp.
  LineId line = no_line;     ///< The user's innermost line.

  Space space = Space::generic;  ///< For an access: the state space that it names.
  Ordering ordering;             ///< For an access or a fence.
  uint64_t offset = 0;           ///< For an access: added to its address.
  FloatMode mode;                ///< For floating-point arithmetic.
  uint32_t variant = 0;          ///< Any further choice that its handler needs.
  const char* name = "";         ///< What findings call it, if they may have to.
  InstructionKind kind{};        ///< What a profile counts it as.
};

}  // namespace warpschool::sim
