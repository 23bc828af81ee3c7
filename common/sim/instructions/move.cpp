/// @file
/// Moving values between registers, and addresses between state spaces.
#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

/// Copies the input, plus the instruction's offset.
void move(Step& step) {
  copy_taints(step.out(), step.in(0), step.lanes);
  compute_lanes<uint64_t>(step,
                          [offset = step.instruction->offset](uint64_t value) { return value + offset; });
}

/// `mov.b64 d, {low, high}`. Instruction::variant is the width of a part in bits.
void pack(Step& step) {
  const Instruction& instruction = *step.instruction;
  LaneMask partly_defined = 0;  // The undefined parts may be a struct's padding.
  for (size_t n = 0; n < instruction.inputs.size(); ++n) partly_defined |= ~step.in(n).undefined;
  propagate_taints(step, partly_defined);
  for_each_lane(step.lanes, [&](int lane) {
    uint64_t whole = 0;
    for (size_t n = instruction.inputs.size(); n-- > 0;) {
      whole =
          whole << instruction.variant | (step.in(n).bits[lane] & ((uint64_t{1} << instruction.variant) - 1));
    }
    step.out().bits[lane] = whole;
  });
}

/// `mov.b64 {low, high}, a`.
void unpack(Step& step) {
  for (size_t n = 0; n < step.instruction->outputs.size(); ++n) {
    Register& part = step.out(n);
    const uint32_t shift = n * step.instruction->variant;
    copy_taints(part, step.in(0), step.lanes);
    for_independent_lanes(step.lanes, [&](int lane) { part.bits[lane] = step.in(0).bits[lane] >> shift; });
  }
}

/// The clock counts instructions, so that a program that waits for it ends, and does the same on every run.
void read_clock(Step& step) {
  constexpr uint64_t ticks_per_instruction = 32;
  step.out().undefined &= ~step.lanes;
  for_each_lane(step.lanes, [&](int lane) {
    step.out().bits[lane] = step.executor.device().instructions * ticks_per_instruction;
  });
}

Handler decode_move(Decoder& decoder) {
  const std::string& source = decoder.operand(1).name;
  if (source == "%clock" || source == "%clock64" || source == "%globaltimer") {
    decoder.write(0);
    return read_clock;
  }
  const size_t bytes = ptx::size_of_type(decoder.type());
  if (bytes > sizeof(uint64_t)) return nullptr;
  Instruction& instruction = decoder.instruction;
  decoder.plain(move);
  const size_t parts = std::max(instruction.inputs.size(), instruction.outputs.size());
  instruction.is_copy = parts == 1;
  instruction.variant = 8 * bytes / std::max<size_t>(parts, 1);
  return instruction.inputs.size() > 1 ? pack : instruction.outputs.size() > 1 ? unpack : move;
}

void shared_to_generic(Step& step) {
  copy_taints(step.out(), step.in(0), step.lanes);
  const Register& offset = step.in(0);
  Register& pointer = step.out();
  for_each_lane(step.lanes, [&](int lane) {
    pointer.bits[lane] = step.executor.generic_address(offset.bits[lane], offset.provenance[lane]);
  });
}

void generic_to_shared(Step& step) {
  copy_taints(step.out(), step.in(0), step.lanes);
  compute_lanes<uint32_t>(step, [](uint32_t offset) { return offset; });
}

Handler decode_convert_address(Decoder& decoder) {
  const bool is_from_generic = decoder.take("to");
  if (decoder.take_one_of({"shared", "shared::cta", "shared::cluster"}))
    return decoder.plain(is_from_generic ? generic_to_shared : shared_to_generic);
  if (decoder.take("local")) {
    decoder.instruction.offset = is_from_generic ? 0 - local_window : local_window;
  } else if (!decoder.take_one_of({"global", "const", "param"})) {  // Their addresses are generic already.
    return nullptr;
  }
  decoder.instruction.is_copy = decoder.instruction.offset == 0;
  return decoder.plain(move);
}

/// Instruction::variant of `isspacep.shared::cluster`.
constexpr uint32_t in_any_block = 1;

void is_in_space(Step& step) {
  propagate_taints(step);
  compute_lanes<uint64_t>(step, [&](uint64_t address) {
    if (is_shared_pointer(address))
      return step.instruction->space == Space::shared &&
             (step.instruction->variant == in_any_block || rank_bits_of(address) == 0);
    if (in_window(address, local_window)) return step.instruction->space == Space::local;
    const Region* region = step.executor.region_near(address, step.block, step.warp);
    const bool is_constant = region != nullptr && region->label.space == Space::constant;
    return step.instruction->space == (is_constant ? Space::constant : Space::global);
  });
}

Handler decode_is_in_space(Decoder& decoder) {
  const auto space =
      decoder.take_one_of({"global", "const", "local", "shared", "shared::cta", "shared::cluster"});
  if (!space) return nullptr;
  decoder.instruction.space =
      std::array{Space::global, Space::constant, Space::local, Space::shared}[std::min(*space, 3U)];
  if (*space == 5) decoder.instruction.variant = in_any_block;
  return decoder.plain(is_in_space);
}

const Opcodes move_opcodes = {
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
};

}  // namespace
}  // namespace warpschool::sim
