/// @file
/// `__syncthreads` with its counting forms, named barriers, and `__syncwarp`.
#include "sim/exec/barriers.hpp"
#include "sim/exec/collective.hpp"
#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

void wait_for_block(Step& step) { step.wait(Path::State::at_barrier); }

void count_and_wait(Step& step) {
  require_defined(step, step.in(0), UndefinedUse::Use::branch);
  step.block.arrived += std::popcount(step.lanes);
  step.block.arrived_true += std::popcount(step.lanes & step.true_lanes(step.instruction->inputs[0]));
  wait_for_block(step);
}

enum class Tally { count, all, any };

template <Tally tally>
void give_tally(Step& step) {
  const int ayes = step.block.arrived_true;
  const int result = tally == Tally::count ? ayes
                     : tally == Tally::all ? ayes == step.block.arrived
                                           : ayes != 0;
  for_each_lane(step.lanes, [&](int lane) { step.out().bits[lane] = result; });
  step.out().undefined &= ~step.lanes;
}

void sync_warp(Step& step) {
  for (LaneMask left = step.lanes; left != 0;) {
    const LaneMask partners = partners_of(step, first_lane(left));
    step.executor.announce(&Observer::on_warp_sync, step.place(), partners, partners == step.warp.live);
    left &= ~partners;
  }
}

void wait_at_named_barrier(Step& step) {
  for (const Slot input : step.instruction->inputs)
    require_defined(step, step[input], UndefinedUse::Use::branch);
  step.wait(Path::State::at_named_barrier);
}

Handler decode_named_barrier(Decoder& decoder) {
  const auto form = decoder.take_one_of({"sync", "arrive"});
  if (!form) return nullptr;
  if (*form == 1) decoder.instruction.variant = arrive_only;
  decoder.read(0);
  decoder.read(1);
  return wait_at_named_barrier;
}

Handler decode_barrier(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  instruction.has_effect = instruction.may_switch = true;
  if (decoder.take("warp") && decoder.take("sync")) {
    decoder.read(0);
    instruction.name = "`__syncwarp`";
    instruction.finish = sync_warp;
    return join_collective;
  }

  if (decoder.take("cluster")) return nullptr;
  decoder.take("cta");
  if (decoder.take("aligned") || decoder.statement.opcode == "bar") instruction.variant = aligned_barrier;
  const bool tallies = decoder.take("red");
  if (!tallies && decoder.operand_count() == 2) return decode_named_barrier(decoder);
  if (decoder.operand_count() != (tallies ? 3 : 1))
    throw Unsupported("a vote at a barrier for part of a block");
  if (!tallies) return decoder.take("sync") ? wait_for_block : nullptr;

  constexpr Handler handlers[] = {give_tally<Tally::count>, give_tally<Tally::all>, give_tally<Tally::any>};
  instruction.finish = handlers[decoder.take_one_of({"popc", "and", "or"}).value_or(0)];
  decoder.write(0);
  decoder.read(2);
  return count_and_wait;
}

const Opcodes barrier_opcodes = {{"bar", decode_barrier}, {"barrier", decode_barrier}};

}  // namespace
}  // namespace warpschool::sim
