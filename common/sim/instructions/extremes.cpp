/// @file
/// The minima and maxima that came with Ampere and Hopper: on halves, with `.NaN` or `.xorsign.abs`, and
/// DPX's on pairs of 16-bit integers and with `.relu`. DPX's sum of such pairs is here too.
#include "sim/instructions/half.hpp"
#include "sim/instructions/real_arithmetic.hpp"

namespace warpschool::sim {
namespace {

/// The bits of Instruction::variant.
namespace extreme_flags {
constexpr uint32_t is_maximum = 1;
constexpr uint32_t is_pair = 2;
constexpr uint32_t passes_nan = 4;  ///< `.NaN`: a NaN wins.
constexpr uint32_t multiplies_signs =
    8;  ///< `.xorsign.abs`: magnitudes compete, and the signs are multiplied.
constexpr uint32_t rectifies = 16;
}  // namespace extreme_flags

/// One result, from operands in the low bits.
using Extreme = uint32_t (*)(uint32_t a, uint32_t b, const Instruction& instruction);

template <const FloatFormat& format>
uint32_t extreme_of_reals(uint32_t a_bits, uint32_t b_bits, const Instruction& instruction) {
  const auto has = [&](uint32_t flag) { return (instruction.variant & flag) != 0; };
  double a = half_operand(a_bits, instruction.mode, format);
  double b = half_operand(b_bits, instruction.mode, format);
  if (has(extreme_flags::multiplies_signs)) {
    a = std::fabs(a);
    b = std::fabs(b);
  }
  const double result =
      has(extreme_flags::is_maximum) ? Arithmetic<double>::maximum(a, b) : Arithmetic<double>::minimum(a, b);
  if (std::isnan(result) || (has(extreme_flags::passes_nan) && std::isunordered(a, b))) return format.nan();
  const uint32_t magnitude =
      std::isinf(result) ? format.largest() + 1 : format.long_magnitude(result) >> format.missing_bits();
  if (has(extreme_flags::multiplies_signs)) return magnitude | ((a_bits ^ b_bits) & format.sign());
  return magnitude | (std::signbit(result) ? format.sign() : 0);
}

template <class T>
uint32_t extreme_of_integers(uint32_t a, uint32_t b, const Instruction& instruction) {
  const bool is_maximum = (instruction.variant & extreme_flags::is_maximum) != 0;
  const T result = is_maximum ? std::max<T>(a, b) : std::min<T>(a, b);
  return (instruction.variant & extreme_flags::rectifies) != 0 ? std::max<T>(result, 0) : result;
}

template <Extreme extreme>
void find_extremes(Step& step) {
  const Instruction& instruction = *step.instruction;
  propagate_taints(step);
  compute_lane_by_lane<uint32_t, uint32_t>(step, [&](uint32_t a, uint32_t b) {
    const uint32_t low = extreme(a, b, instruction);
    if ((instruction.variant & extreme_flags::is_pair) == 0) return low;
    return (low & UINT16_MAX) | extreme(a >> half_bits, b >> half_bits, instruction) << half_bits;
  });
}

Handler decode_extreme(Decoder& decoder) {
  if (decoder.operand_count() != 3) return nullptr;
  const std::string_view type = decoder.type();
  uint32_t& flags = decoder.instruction.variant;
  if (decoder.statement.opcode == "max") flags |= extreme_flags::is_maximum;
  if (type.empty() || type.ends_with("x2")) flags |= extreme_flags::is_pair;
  if (type.empty() || type == "s32") {  // The decoder takes pairs of integers for modifiers.
    if (decoder.take("relu")) flags |= extreme_flags::rectifies;
    if (decoder.take("s16x2")) return decoder.plain(find_extremes<extreme_of_integers<int16_t>>);
    if (decoder.take("u16x2")) return decoder.plain(find_extremes<extreme_of_integers<uint16_t>>);
    const bool is_new = (flags & extreme_flags::rectifies) != 0;
    return is_new ? decoder.plain(find_extremes<extreme_of_integers<int32_t>>) : nullptr;
  }

  decoder.instruction.mode.flushes = decoder.take("ftz");
  if (decoder.take("NaN")) flags |= extreme_flags::passes_nan;
  if (decoder.take("xorsign") && decoder.take("abs")) flags |= extreme_flags::multiplies_signs;
  if (is_half(type)) return decoder.plain(find_extremes<extreme_of_reals<formats::f16>>);
  if (is_bfloat16(type)) return decoder.plain(find_extremes<extreme_of_reals<formats::bf16>>);
  // float.cpp has the plain forms, which are quicker.
  const bool is_new = (flags & (extreme_flags::passes_nan | extreme_flags::multiplies_signs)) != 0;
  return type == "f32" && is_new ? decoder.plain(find_extremes<extreme_of_reals<formats::f32>>) : nullptr;
}

uint32_t add_pairs(uint32_t a, uint32_t b) {
  return ((a + b) & UINT16_MAX) | ((a >> half_bits) + (b >> half_bits)) << half_bits;
}

Handler decode_sum_of_pairs(Decoder& decoder) {
  return decoder.take_one_of({"s16x2", "u16x2"}) ? decoder.plain(lane_by_lane<add_pairs>) : nullptr;
}

const Opcodes extreme_opcodes = {
    {"min", decode_extreme}, {"max", decode_extreme}, {"add", decode_sum_of_pairs}};

}  // namespace
}  // namespace warpschool::sim
