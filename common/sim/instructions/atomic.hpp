/// @file
/// The read-modify-write that all atomic instructions share.
#pragma once

#include <algorithm>

#include "sim/exec/access.hpp"
#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/memory_modifiers.hpp"

namespace warpschool::sim {

/// The handler that replaces a T in memory by `update(old, operand, second_operand)`, lane after lane.
/// @tparam keeps_old False for an exchange, after which memory is defined whatever it held.
template <class T, T (*update)(T, T, T), bool keeps_old = true>
void atomically(Step& step) {
  const Register& operand = step.in(1);
  const Register& second = step.in(step.instruction->inputs.size() - 1);
  const bool returns_old = !step.instruction->outputs.empty();
  bool changed = false;
  Accesses accesses(step, Action::atomic, sizeof(T));
  accesses.ordering.draws_ticket &= operand.bits[first_lane(step.lanes)] != 0;  // Adding 0 is a way to poll.
  accesses.ordering.is_descending = step.executor.schedule.descends_within(step.block.number);
  while (accesses.next()) {
    Region& region = *accesses.region;
    for_each_lane_in_order(accesses.lanes, accesses.ordering.is_descending, [&](int lane) {
      const size_t offset = accesses.offsets[lane];
      uint64_t old = 0;
      std::memcpy(&old, region.data + offset, sizeof(T));
      const uint64_t updated = to_bits(
          update(from_bits<T>(old), from_bits<T>(operand.bits[lane]), from_bits<T>(second.bits[lane])));
      changed |= std::memcmp(&old, &updated, sizeof(T)) != 0;
      std::memcpy(region.data + offset, &updated, sizeof(T));

      const Taint old_taint = taint_of_load(step, lane, region, offset, sizeof(T));
      Taint taint = taint_in_use(step, has_lane(operand.undefined, lane) ? operand : second, lane);
      if (keeps_old && old_taint != defined) taint = old_taint;
      region.taints.set(offset, sizeof(T), taint == defined ? defined : taint | computed);
      if (!returns_old) return;
      step.out().bits[lane] = old;
      step.out().set_taint(lane, old_taint);
    });
  }
  end_strong_access(step, accesses, returns_old && !changed);
}

/// Decodes all of an `atom` or `red` but its operation and type, and returns the handler.
inline Handler decode_atomic(Decoder& decoder, Handler handler) {
  if (handler == nullptr || decoder.take("async")) return nullptr;
  take_space(decoder);
  take_ordering(decoder, Scope::device);
  const size_t address = decoder.statement.opcode == "atom" ? 1 : 0;
  if (address == 1) decoder.write(0);
  decoder.instruction.ordering.draws_ticket =
      address == 1 && std::ranges::any_of(decoder.statement.modifiers, [](const std::string& modifier) {
        return modifier == "add" || modifier == "inc" || modifier == "dec";
      });
  decoder.read_address(address);
  const size_t policies =
      decoder.take("L2::cache_hint") ? 1 : 0;  // The last operand, which changes no result.
  for (size_t n = address + 1; n + policies < decoder.operand_count(); ++n) decoder.read(n);
  decoder.instruction.has_effect = decoder.instruction.may_switch = true;
  return handler;
}

}  // namespace warpschool::sim
