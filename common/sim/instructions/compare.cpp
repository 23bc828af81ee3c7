/// @file
/// Comparing values and choosing between them.
#include "sim/instructions/floating.hpp"

namespace warpschool::sim {
namespace {

using Comparable = Types<uint16_t, uint32_t, uint64_t, int16_t, int32_t, int64_t, float, double>;

// Two values stand in exactly one of these relations. A comparison is the set for which it is true.
constexpr uint32_t less = 1;
constexpr uint32_t equal = 2;
constexpr uint32_t greater = 4;
constexpr uint32_t unordered = 8;

std::optional<uint32_t> take_comparison(Decoder& decoder) {
  const auto relations = decoder.take_one_of(
      {"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (relations) return relations;
  const auto unsigned_form = decoder.take_one_of({"lo", "ls", "hi", "hs"});
  if (!unsigned_form) return std::nullopt;
  return std::array{less, less | equal, greater, greater | equal}[*unsigned_form];
}

template <class T>
uint32_t relation(T a, T b) {
  return a < b ? less : a > b ? greater : a == b ? equal : unordered;
}

template <class T>
void compare(Step& step) {
  propagate_taints(step);
  const uint32_t wanted = step.instruction->variant;
  if (step.instruction->mode.flushes) {
    compute_lanes<T, T>(step, [=](T a, T b) { return (relation(flushed(a), flushed(b)) & wanted) != 0; });
  } else {
    compute_lanes<T, T>(step, [=](T a, T b) { return (relation(a, b) & wanted) != 0; });
  }
}

/// `setp.lt.and p|q, a, b, c` and `set`: rare forms that only inline assembly uses. Instruction::finish is
/// the plain comparison, Instruction::target the operation, and the last input the value for "true".
void compare_and_combine(Step& step) {
  const Instruction& instruction = *step.instruction;
  const LaneMask other = step.true_lanes(instruction.inputs[2]);
  instruction.finish(step);
  const LaneMask result = step.out().true_lanes();
  for (int n = 0; n < instruction.output_count; ++n) {
    const LaneMask own = n == 0 ? result : ~result;
    const LaneMask combined = std::array{own & other, own | other, own ^ other}[instruction.target];
    for_each_lane(step.lanes, [&](int lane) {
      step.out(n).bits[lane] = has_lane(combined, lane) ? step.in(3).bits[lane] : 0;
    });
  }
}

Handler decode_compare(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const bool sets_number = decoder.statement.opcode == "set";
  const auto relations = take_comparison(decoder);
  const auto operation = decoder.take_one_of({"and", "or", "xor"});
  instruction.variant = relations.value_or(0);
  instruction.mode.flushes = decoder.take("ftz");
  const Handler plain = decoder.plain(by_type(Comparable(), decoder.type(sets_number ? 1 : 0),
                                              []<class T>() -> Handler { return compare<T>; }));
  if (!relations || plain == nullptr || (sets_number && !decoder.type().ends_with("32"))) return nullptr;
  if (!operation && !sets_number && instruction.output_count == 1) return plain;

  if (!operation) decoder.read(decoder.builder.constant(1));
  decoder.read(decoder.builder.constant(!sets_number              ? 1
                                        : decoder.type() == "f32" ? to_bits(1.0F)
                                                                  : UINT32_MAX));
  instruction.target = operation.value_or(0);
  instruction.finish = plain;
  return compare_and_combine;
}

/// Takes the first input in the `chosen` lanes and the second in the others. The one that is not taken may
/// be undefined without harm.
void choose(Step& step, LaneMask chosen) {
  const Register& a = step.in(0);
  const Register& b = step.in(1);
  Register& out = step.out();
  const LaneMask unsure = step.in(2).undefined & step.lanes;
  if (((a.undefined | b.undefined | unsure) & step.lanes) == 0) {
    out.undefined &= ~step.lanes;
  } else {
    for_each_lane(step.lanes, [&](int lane) {
      const Register& taken = has_lane(chosen, lane) ? a : b;
      out.set_taint(
          lane, has_lane(unsure, lane) ? taint_in_use(step, step.in(2), lane) | computed : taken.taint(lane));
    });
  }
  for_independent_lanes(step.lanes, [&](int lane) {
    const uint64_t take_a = 0 - (uint64_t{chosen} >> lane & 1);
    out.bits[lane] = (a.bits[lane] & take_a) | (b.bits[lane] & ~take_a);
  });
}

void select_by_predicate(Step& step) { choose(step, step.true_lanes(step.instruction->inputs[2])); }

template <class T>
void select_by_sign(Step& step) {
  choose(step, lanes_where([&](int lane) {
           const T value = from_bits<T>(step.in(2).bits[lane]);
           return (step.instruction->mode.flushes ? flushed(value) : value) >= 0;
         }));
}

Handler decode_select_by_sign(Decoder& decoder) {
  decoder.instruction.mode.flushes = decoder.take("ftz");
  return decoder.plain(by_type(Types<int32_t, float>(), decoder.type(1),
                               []<class T>() -> Handler { return select_by_sign<T>; }));
}

template <class T>
void classify(Step& step) {
  propagate_taints(step);
  compute_lanes<T>(
      step, [&](T a) {
        const bool normal = std::isnormal(a) || a == 0;
        return std::array{
            std::isfinite(a), std::isinf(a), !std::isnan(a),
            std::isnan(a),    normal,        std::isfinite(a) && !normal}[step.instruction->variant];
      });
}

Handler decode_classify(Decoder& decoder) {
  const auto property =
      decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!property) return nullptr;
  decoder.instruction.variant = *property;
  return decoder.plain(by_type(Floats(), decoder.type(), []<class T>() -> Handler { return classify<T>; }));
}

const Opcodes compare_opcodes = {
    {"setp", decode_compare},
    {"set", decode_compare},
    {"selp", [](Decoder& decoder) { return decoder.plain(select_by_predicate); }},
    {"slct", decode_select_by_sign},
    {"testp", decode_classify},
};

}  // namespace
}  // namespace warpschool::sim
