/// @file
/// The forms of `cvt` that feed tensor cores: to pairs of halves, to and from pairs of FP8, to tf32, and with
/// `.relu` or `.satfinite`.
#include "sim/instructions/half.hpp"

namespace warpschool::sim {
namespace {

/// One side of a conversion.
struct PackedType {
  std::string_view name;
  FloatFormat format;
  int width;  ///< Of one value. Two lie this far apart.
  int count;
};

constexpr std::array<PackedType, 7> packed_types{{{"f32", formats::f32, 32, 1},
                                                  {"f16", formats::f16, 16, 1},
                                                  {"bf16", formats::bf16, 16, 1},
                                                  {"f16x2", formats::f16, 16, 2},
                                                  {"bf16x2", formats::bf16, 16, 2},
                                                  {"e4m3x2", formats::e4m3, 8, 2},
                                                  {"e5m2x2", formats::e5m2, 8, 2}}};

/// A conversion's modifiers, as Instruction::variant.
struct PackedConversion {
  uint8_t to = 0;    ///< Among packed_types.
  uint8_t from = 0;  ///< Likewise.
  bool rectifies = false;
  bool stays_finite = false;
};

double clamped(double value, const FloatFormat& format, PackedConversion conversion) {
  if (conversion.rectifies) value = rectified(value);
  const double largest = format.finite_value(format.largest());
  return conversion.stays_finite && std::fabs(value) > largest ? std::copysign(largest, value) : value;
}

/// Of two inputs, the first goes into the upper half of the result.
void convert_packed(Step& step) {
  const Instruction& instruction = *step.instruction;
  const auto conversion = std::bit_cast<PackedConversion>(instruction.variant);
  const PackedType& to = packed_types[conversion.to];
  const PackedType& from = packed_types[conversion.from];
  const Register& high = step.in(0);
  const Register& low = step.in(instruction.inputs.size() - 1);
  // As when two halves are packed by `mov`, one defined part makes a defined value.
  propagate_taints(step, ~(high.undefined & low.undefined));
  const RoundingScope rounding(instruction.mode.rounding);
  const auto converted = [&](uint64_t bits) -> uint32_t {
    return half_result(clamped(from.format.value_of(bits), to.format, conversion), {}, to.format);
  };
  for_each_lane(step.lanes, [&](int lane) {
    const uint32_t upper = to.count == 2 ? converted(high.bits[lane] >> (from.count - 1) * from.width) : 0;
    step.out().bits[lane] = converted(low.bits[lane]) | upper << to.width;
  });
}

/// Rounds the 32 bits of a float to the nearest with so many zeros at the end. A tie goes to the even one.
template <int dropped>
uint32_t round_off(uint32_t bits) {
  return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped << dropped;
}

/// Kernels on bf16 run this for every result, so it has a form that becomes vector code.
uint32_t nearest_bfloat16(uint32_t bits) {
  return (bits & formats::f32.nan()) > formats::f32.largest() + 1 ? formats::bf16.nan()
                                                                  : round_off<half_bits>(bits) >> half_bits;
}

uint32_t nearest_bfloat16_pair(uint32_t high, uint32_t low) {
  return nearest_bfloat16(high) << half_bits | nearest_bfloat16(low);
}

void convert_to_bfloat16_pair(Step& step) {
  propagate_taints(step, ~(step.in(0).undefined & step.in(1).undefined));
  apply<nearest_bfloat16_pair>(step);
}

Handler decode_packed_conversion(Decoder& decoder) {
  std::vector<uint8_t> types;
  for (const std::string& modifier : decoder.statement.modifiers) {
    const auto* const type = std::ranges::find(packed_types, modifier, &PackedType::name);
    if (type == packed_types.end()) continue;
    decoder.take(modifier);
    types.push_back(type - packed_types.begin());
  }
  const std::optional<uint32_t> rounding = decoder.take_one_of({"rn", "rz"});
  if (types.size() != 2 || !rounding) return nullptr;
  const PackedConversion conversion{types[0], types[1], decoder.take("relu"), decoder.take("satfinite")};
  const PackedType& to = packed_types[conversion.to];
  const PackedType& from = packed_types[conversion.from];
  if (to.name == "f32" || (from.name != "f32" && from.count != 2)) return nullptr;
  decoder.instruction.mode.rounding = static_cast<Rounding>(*rounding);
  decoder.instruction.variant = std::bit_cast<uint32_t>(conversion);

  if (from.name == "f32" && *rounding == 0 && !conversion.rectifies && !conversion.stays_finite) {
    if (to.name == "bf16") return decoder.plain(lanewise<nearest_bfloat16>);
    if (to.name == "bf16x2") return decoder.plain(convert_to_bfloat16_pair);
  }
  return decoder.plain(convert_packed);
}

enum class Tf32Rounding : uint8_t { nearest, zero, away };

/// The bits at the end of a float for which a tf32 has no use.
constexpr int tf32_zeros = formats::f32.fraction_bits - formats::tf32.fraction_bits;

/// ptxas builds `.rna` from integer instructions, which treat a NaN as they do an infinity.
uint32_t round_away(float value, bool stays_finite) {
  constexpr uint32_t last_digit = 1U << tf32_zeros;
  const uint32_t bits = (to_bits(value) + (std::isfinite(value) ? last_digit / 2 : 0)) & ~(last_digit - 1);
  return stays_finite && !std::isfinite(from_bits<float>(bits)) ? bits - last_digit : bits;
}

void convert_to_tf32(Step& step) {
  const auto conversion = std::bit_cast<PackedConversion>(step.instruction->variant);
  const auto rounding = static_cast<Tf32Rounding>(step.instruction->target);
  propagate_taints(step);
  compute_lane_by_lane<float>(step, [&](float value) {
    if (rounding == Tf32Rounding::away) return round_away(value, conversion.stays_finite);
    if (std::isnan(value)) return formats::tf32.nan() << tf32_zeros;
    const uint32_t bits = to_bits(static_cast<float>(clamped(value, formats::tf32, conversion)));
    return rounding == Tf32Rounding::nearest ? round_off<tf32_zeros>(bits) : bits >> tf32_zeros << tf32_zeros;
  });
}

Handler decode_tf32_conversion(Decoder& decoder) {
  const std::optional<uint32_t> rounding = decoder.take_one_of({"rn", "rz", "rna"});
  if (!rounding || !decoder.take("tf32") || decoder.type() != "f32") return nullptr;
  decoder.instruction.target = *rounding;
  decoder.instruction.variant = std::bit_cast<uint32_t>(
      PackedConversion{.rectifies = decoder.take("relu"), .stays_finite = decoder.take("satfinite")});
  return decoder.plain(convert_to_tf32);
}

const Opcodes convert_packed_opcodes = {{"cvt", decode_packed_conversion}, {"cvt", decode_tf32_conversion}};

}  // namespace
}  // namespace warpschool::sim
