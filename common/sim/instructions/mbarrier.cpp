/// @file
/// The instructions on an mbarrier. The first two inputs of each are its address and offset.
#include "sim/exec/mbarriers.hpp"
#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/memory_modifiers.hpp"

namespace warpschool::sim {
namespace {

using Reach = MbarrierUse::Reach;

/// The bits of Instruction::variant.
enum MbarrierForm : uint32_t {
  expects_bytes = 1,  ///< An arrival's operand counts bytes, and not arrivals.
  drops_out = 2,      ///< `arrive_drop`.
  takes_parity = 4,   ///< A wait's operand is a parity, and not a state.
  counts_copies = 8,  ///< `cp.async.mbarrier.arrive.noinc`: it is one of the arrivals that the phase expects.
};

bool has_form(const Step& step, MbarrierForm form) { return (step.instruction->variant & form) != 0; }

uint32_t count_in(const Step& step, int lane) { return from_bits<uint32_t>(step.in(2).bits[lane]); }

/// Calls `visit(use, lanes)` for each mbarrier that the lanes name.
template <class Visit>
void for_each_mbarrier(Step& step, Reach reach, Visit visit) {
  require_defined(step, step[step.instruction->inputs.back()], UndefinedUse::Use::branch);
  const Register& base = step.in(0);
  for (LaneMask left = step.lanes; left != 0;) {
    const int first = first_lane(left);
    const LaneMask lanes = left & lanes_where([&](int lane) { return base.bits[lane] == base.bits[first]; });
    MbarrierUse use(step, lanes, address_in_inputs(step, 0, first), reach);
    visit(use, lanes);
    left &= ~lanes;
  }
}

void initialize_mbarrier(Step& step) {
  for_each_mbarrier(step, Reach::fresh, [&](MbarrierUse& use, LaneMask lanes) {
    use.initialize(count_in(step, first_lane(lanes)));
  });
}

/// This races with no other operation, since cuda::pipeline counts on a warp's lockstep before it.
void invalidate_mbarrier(Step& step) {
  for_each_mbarrier(step, Reach::own_block, [](MbarrierUse& use, LaneMask) { use.invalidate(); });
}

void expect_transaction(Step& step) {
  for_each_mbarrier(step, Reach::cluster, [&](MbarrierUse& use, LaneMask lanes) {
    for_each_lane(lanes, [&](int lane) { use.expect_bytes(count_in(step, lane)); });
  });
}

void complete_transaction(Step& step) {
  for_each_mbarrier(step, Reach::cluster, [&](MbarrierUse& use, LaneMask lanes) {
    for_each_lane(lanes, [&](int lane) { use.complete_bytes(count_in(step, lane), false); });
  });
}

/// Calls `arrive(lane)` for each lane. They are announced together, and again if a phase ends among them.
template <class Arrive>
void arrive_in_turn(const Step& step, const MbarrierUse& use, LaneMask lanes,
                    void (Observer::*event)(const Place&, LaneMask, SyncObject), Arrive arrive) {
  while (lanes != 0) {
    step.executor.device().announce(event, step.place(), lanes, use.object());
    for (const uint64_t phase = use.phase(); lanes != 0 && use.phase() == phase; lanes &= lanes - 1)
      arrive(first_lane(lanes));
  }
}

void arrive_at_mbarrier(Step& step) {
  const auto event =
      step.instruction->ordering.releases ? &Observer::on_arrive : &Observer::on_relaxed_arrive;
  for_each_mbarrier(step, Reach::cluster, [&](MbarrierUse& use, LaneMask lanes) {
    arrive_in_turn(step, use, lanes, event, [&](int lane) {
      const bool expects = has_form(step, expects_bytes);
      if (expects) use.expect_bytes(count_in(step, lane));
      step.out().bits[lane] = use.arrive(lane, expects ? 1 : count_in(step, lane), has_form(step, drops_out));
    });
  });
  step.out().undefined &= ~step.lanes;
}

/// The copies have been made already. So without `.noinc`, which adds an arrival and makes it, no count
/// changes.
void arrive_after_copies(Step& step) {
  for_each_mbarrier(step, Reach::own_block, [&](MbarrierUse& use, LaneMask lanes) {
    arrive_in_turn(step, use, lanes, &Observer::on_copies_arrive, [&](int lane) {
      if (has_form(step, counts_copies)) use.arrive(lane, 1, false);
    });
  });
}

/// `test_wait` and `try_wait`. A GPU may hold the thread for a while in the second, and here both give way.
void test_phase(Step& step) {
  Warp& warp = step.warp;
  const auto event = step.instruction->ordering.acquires ? &Observer::on_wait : &Observer::on_relaxed_wait;
  LaneMask failed = 0;
  for_each_mbarrier(step, Reach::own_block, [&](MbarrierUse& use, LaneMask lanes) {
    const LaneMask odd = lanes_where([&](int lane) {
      const uint64_t operand = step.in(2).bits[lane];
      return has_form(step, takes_parity) ? operand % 2 != 0 : MbarrierUse::parity_in(operand);
    });
    for (const bool parity : {false, true}) {
      const LaneMask testing = lanes & (parity ? odd : ~odd);
      if (testing == 0) continue;
      const MbarrierUse::Test result = use.test(parity);
      if (result == MbarrierUse::Test::pending) failed |= testing;
      if (result == MbarrierUse::Test::ended)
        step.executor.device().announce(event, step.place(), testing, use.object());
    }
    for_each_lane(lanes & failed, [&, line = step.place().line](int lane) {
      warp.awaited_mbarriers[lane] = use.address();
      warp.awaited_at[lane] = line;
    });
  });
  for_each_lane(step.lanes, [&](int lane) { step.out().bits[lane] = has_lane(failed, lane) ? 0 : 1; });
  step.out().undefined &= ~step.lanes;
  warp.awaits_mbarrier = (warp.awaits_mbarrier & ~step.lanes) | failed;
  if (failed != 0) step.wait(Path::State::at_mbarrier);
}

void count_pending(Step& step) {
  propagate_taints(step);
  compute_lanes<uint64_t>(step, [](uint64_t state) { return MbarrierUse::pending_in(state); });
}

Handler decode_mbarrier(Decoder& decoder) {
  if (decoder.take("pending_count")) return decoder.plain(count_pending);
  Instruction& instruction = decoder.instruction;
  instruction.has_effect = true;
  take_space(decoder);
  instruction.ordering.releases = instruction.ordering.acquires = !decoder.take("relaxed");
  decoder.take_one_of({"release", "acquire"});
  decoder.take("cta");
  instruction.ordering.scope = decoder.take("cluster") ? Scope::cluster : Scope::block;
  const auto read_operands = [&](size_t address) {
    if (address == 1) decoder.write(0);
    read_address_and_offset(decoder, address);
    if (address + 1 < decoder.operand_count()) return decoder.read(address + 1);
    decoder.read(decoder.builder.constant(1));
  };

  if (const auto form = decoder.take_one_of({"arrive", "arrive_drop"})) {
    decoder.take("noComplete");
    instruction.variant = (*form == 1 ? drops_out : 0U) | (decoder.take("expect_tx") ? expects_bytes : 0U);
    read_operands(1);
    return arrive_at_mbarrier;
  }
  if (decoder.take_one_of({"test_wait", "try_wait"})) {
    instruction.may_switch = true;
    instruction.variant = decoder.take("parity") ? takes_parity : 0U;
    read_operands(1);
    return test_phase;
  }
  const auto form = decoder.take_one_of({"init", "inval", "expect_tx", "complete_tx"});
  if (!form) return nullptr;
  read_operands(0);
  return std::array{initialize_mbarrier, invalidate_mbarrier, expect_transaction,
                    complete_transaction}[*form];
}

Handler decode_arrival_of_copies(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("mbarrier") || !decoder.take("arrive")) return nullptr;
  take_space(decoder);
  decoder.instruction.has_effect = true;
  decoder.instruction.variant = decoder.take("noinc") ? counts_copies : 0U;
  read_address_and_offset(decoder, 0);
  return arrive_after_copies;
}

const Opcodes mbarrier_opcodes = {{"mbarrier", decode_mbarrier}, {"cp", decode_arrival_of_copies}};

}  // namespace
}  // namespace warpschool::sim
