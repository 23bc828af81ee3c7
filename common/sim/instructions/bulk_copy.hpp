/// @file
/// What bulk copies of plain bytes and of tensors share: their operands, their checks and their completion.
#pragma once

#include "sim/device/bulk_faults.hpp"
#include "sim/exec/asynchronous.hpp"
#include "sim/exec/decoder.hpp"
#include "sim/exec/undefined.hpp"
#include "sim/instructions/bulk_reduction.hpp"

namespace warpschool::sim {

/// Where a bulk copy goes, and so how it completes.
enum class BulkRoute : uint8_t {
  load,        ///< From global to shared memory, on an mbarrier.
  multicast,   ///< The same, to each block of a mask.
  to_cluster,  ///< From the block's shared memory to any in its cluster, on an mbarrier.
  store,       ///< From shared to global memory, in a group.
};

/// The modifiers of a bulk copy, as Instruction::variant holds them.
struct BulkForm {
  BulkRoute route = BulkRoute::load;      ///< Where it goes.
  Reduction reduction = Reduction::none;  ///< What it does there.
  ElementType type = ElementType::u8;     ///< For a reduction of plain bytes.
  uint8_t rank = 0;                       ///< For a tensor copy: how many coordinates it has.
};

/// Takes a statement's state spaces, way to complete, multicast, reduction and cache hint.
/// @return Nothing if they are not those of a bulk copy.
std::optional<BulkForm> take_bulk_form(Decoder& decoder);

/// Reads the operands that all bulk copies have, as the first inputs, and keeps the form.
/// @param decoder       The statement, whose first two operands are the destination and the source.
/// @param form          What take_bulk_form() has found, with its type or rank.
/// @param mbarrier_at   The operand that names the mbarrier, if there is one. A multicast's mask follows it.
void read_bulk_operands(Decoder& decoder, BulkForm form, size_t mbarrier_at);

/// One lane's bulk copy.
class BulkCopy {
 public:
  /// The inputs of the instruction. Each address takes two: a base and an offset.
  enum Input { destination = 0, source = 2, mbarrier = 4, mask = 6, first_own = 7 };

  /// Takes up the instruction for a lane.
  BulkCopy(Step& its_step, int its_lane)
      : step(its_step), lane(its_lane), form(std::bit_cast<BulkForm>(step.instruction->variant)) {}

  /// The value of an input.
  [[nodiscard]] uint64_t value(size_t input) const { return step.in(input).bits[lane]; }
  /// The address that an input gives in global memory.
  [[nodiscard]] uint64_t global(Input input) const { return value(input) + value(input + 1); }
  /// The generic address for one that an input gives in shared memory.
  [[nodiscard]] uint64_t shared(Input input) const {
    return shared_address(step, step.in(input), lane, value(input + 1));
  }
  /// What it does to its destination.
  [[nodiscard]] Action action() const {
    return form.reduction == Reduction::none ? Action::store : Action::atomic;
  }

  /// Calls `deliver(destination, mbarrier)`, with generic addresses, for each block that receives the bytes.
  template <class Deliver>
  void for_each_receiver(Deliver deliver) const {
    if (form.route != BulkRoute::multicast) check_mbarrier_place();
    if (form.route != BulkRoute::multicast) return deliver(shared(destination), shared(mbarrier));
    for_each_lane(static_cast<uint16_t>(value(mask)), [&](int rank) {
      deliver(address_in_block(step, shared(destination), rank),
              address_in_block(step, shared(mbarrier), rank));
    });
  }

  /// As find_bytes(), but a fault is announced as one of a bulk copy, whose rules a finding can then explain.
  /// @param range Its `address`, `bytes`, `alignment` and `action` say what to find.
  /// @param space Space::global or Space::shared.
  [[nodiscard]] Bytes find(BadBulkCopy range, Space space) const;

  /// Announces a fault of this lane, and ends the kernel.
  [[noreturn]] void fail(BadBulkCopy fault) const;

  Step& step;           ///< The instruction.
  const int lane;       ///< Which of its lanes.
  const BulkForm form;  ///< Its modifiers.

 private:
  void check_mbarrier_place() const;
};

/// The handler that runs a copy for each lane in turn.
template <void (*run)(const BulkCopy&)>
void for_each_bulk_copy(Step& step) {
  for (const Slot input : step.instruction->inputs)
    require_defined(step, step[input], UndefinedUse::Use::address);
  for_each_lane(step.lanes, [&](int lane) { run(BulkCopy(step, lane)); });
}

}  // namespace warpschool::sim
