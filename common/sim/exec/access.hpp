/// @file
/// Finds the memory that a load, store or atomic touches, and refuses an access that must not happen.
#pragma once

#include "sim/exec/undefined.hpp"

namespace warpschool::sim {

/// The lanes of one memory instruction, taken one region at a time. Nearly always there is just one.
class Accesses {
 public:
  /// Each lane's address comes from the instruction's first input, its offset and its state space.
  Accesses(Step& step, Action action, size_t width)
      : ordering(step.instruction->ordering),
        step_(step),
        action_(action),
        width_(width),
        remaining_(step.lanes) {
    require_defined(step, step.in(0), UndefinedUse::Use::address);
  }

  /// Moves on to the next region, checks its lanes and announces them. Returns false when none is left.
  /// @throws KernelFault
  bool next() { return remaining_ != 0 && (take_next_region(), true); }

  Ordering ordering;           ///< What is announced. It starts as the instruction's.
  Region* region = nullptr;    ///< What these lanes touch.
  LaneMask lanes = 0;          ///< Which lanes.
  bool is_contiguous = false;  ///< See Access::is_contiguous.
  /// Where each of them starts among the region's stored bytes. Any other lane's offset is inside it too.
  alignas(32) PerLane<uint64_t> offsets;

 private:
  void take_next_region();
  [[gnu::always_inline]] inline bool take_row();
  [[gnu::noinline]] void take_any_region();
  bool drop_overruns();
  void take_lanes_like(int first, uint64_t its_offset);
  [[gnu::always_inline]] inline void announce(Detail detail);
  [[gnu::always_inline]] inline void use_device_memory();

  Step& step_;
  Action action_;
  size_t width_;
  LaneMask remaining_;
};

/// Consecutive bytes, all inside one region.
struct Bytes {
  Region* region = nullptr;  ///< Which holds them.
  size_t offset = 0;         ///< Of the first.
  size_t size = 0;           ///< How many.

  /// The first.
  [[nodiscard]] uint8_t* data() const { return region->data + offset; }
  /// Some of them.
  [[nodiscard]] Bytes part(size_t from, size_t count) const { return {region, offset + from, count}; }
};

/// Why some bytes must not be touched, if they must not.
/// @param region      The region nearest to them, or null.
/// @param address     Of the first byte, with no rank of a cluster in it.
/// @param width       How many bytes.
/// @param alignment   The power of two that the address must be a multiple of.
/// @param action      What is going to be done with them.
/// @param named_space Space::global to refuse shared and local memory.
std::optional<BadAccess::Reason> reason_to_refuse(const Region* region, uint64_t address, size_t width,
                                                  size_t alignment, Action action, Space named_space);

/// Finds some bytes and checks their bounds, but tells no observer of an access.
/// @param step      The instruction.
/// @param lane      Whom to blame.
/// @param address   Of the first byte. In shared memory it may be another block's of the cluster.
/// @param size      How many bytes; not 0.
/// @param alignment The power of two that the address must be a multiple of.
/// @param action    What is going to be done with them.
/// @param space     Space::global to refuse shared and local memory.
/// @throws KernelFault
Bytes find_bytes(Step& step, int lane, uint64_t address, size_t size, size_t alignment, Action action,
                 Space space = Space::generic);

/// The region in which one lane may touch `width` bytes at a generic address. For built-ins such as printf.
/// @return The region, and the offset among its stored bytes.
/// @throws KernelFault
std::pair<Region*, size_t> locate(Step& step, int lane, uint64_t address, size_t width, Action action);

/// Lets other threads run after an atomic or volatile access, if they should.
/// @param step     The instruction, which has run.
/// @param accesses Its accesses.
/// @param may_poll Whether it has put a value in its output and changed nothing. Lanes that see the same as
///                 the last time are then waiting for another thread.
void end_strong_access(Step& step, const Accesses& accesses, bool may_poll);

}  // namespace warpschool::sim
