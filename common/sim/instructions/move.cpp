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
  for (int n = 0; n < instruction.input_count; ++n) partly_defined |= ~step.in(n).undefined;
  propagate_taints(step, partly_defined);
  for_each_lane(step.lanes, [&](int lane) {
    uint64_t whole = 0;
    for (int n = instruction.input_count - 1; n >= 0; --n) {
      whole =
          whole << instruction.variant | (step.in(n).bits[lane] & ((uint64_t{1} << instruction.variant) - 1));
    }
    step.out().bits[lane] = whole;
  });
}

/// `mov.b64 {low, high}, a`.
void unpack(Step& step) {
  for (int n = 0; n < step.instruction->output_count; ++n) {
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
    step.out().bits[lane] = step.grid.device.instructions * ticks_per_instruction;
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
  const size_t parts = std::max(instruction.input_count, instruction.output_count);
  instruction.variant = 8 * bytes / std::max<size_t>(parts, 1);
  return instruction.input_count > 1 ? pack : instruction.output_count > 1 ? unpack : move;
}

/// Takes the statement's state space and returns its window; 0 where its addresses are generic already.
std::optional<uint64_t> take_window(Decoder& decoder) {
  const auto space = decoder.take_one_of({"shared", "shared::cta", "local", "global", "const", "param"});
  if (!space) return std::nullopt;
  return *space < 2 ? shared_window : *space == 2 ? local_window : 0;
}

Handler decode_convert_address(Decoder& decoder) {
  const auto window = take_window(decoder);
  if (!window) return nullptr;
  decoder.instruction.offset = decoder.take("to") ? 0 - *window : *window;
  return decoder.plain(move);
}

void is_in_space(Step& step) {
  propagate_taints(step);
  compute_lanes<uint64_t>(step, [&](uint64_t address) {
    if (in_window(address, shared_window)) return step.instruction->space == Space::shared;
    if (in_window(address, local_window)) return step.instruction->space == Space::local;
    const Region* region = step.grid.region_near(address, step.block, step.warp);
    const bool is_constant = region != nullptr && region->label.space == Space::constant;
    return step.instruction->space == (is_constant ? Space::constant : Space::global);
  });
}

Handler decode_is_in_space(Decoder& decoder) {
  const auto space = decoder.take_one_of({"global", "const", "shared", "local"});
  if (!space) return nullptr;
  decoder.instruction.space = std::array{Space::global, Space::constant, Space::shared, Space::local}[*space];
  return decoder.plain(is_in_space);
}

const Opcodes move_opcodes = {
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
};

}  // namespace
}  // namespace warpschool::sim
