/// @file
/// Comparing values and choosing between them.
#include "sim/instructions/compare.hpp"

#include "sim/instructions/half.hpp"

namespace warpschool::sim {
namespace {

using Comparable = Types<uint16_t, uint32_t, uint64_t, int16_t, int32_t, int64_t, float, double>;

/// `setp` with one predicate for its result and nothing more, as nvcc writes it.
template <class T>
void compare(Step& step) {
  propagate_taints_to_one<2>(step);
  const uint32_t wanted = step.instruction->variant;
  // Loops and guards compare ints all the time, and one comparison is much less work than a whole relation.
  if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(int)) {
    using namespace relations;
    const uint32_t negated = std::popcount(wanted) == 2 ? 1 : 0;
    const auto by = [&](auto holds) {
      compute_lanes<T, T>(step, [=](T a, T b) { return uint32_t{holds(a, b)} ^ negated; });
    };
    switch (negated != 0 ? wanted ^ (less | equal | greater) : wanted) {
      case less: return by(std::less());
      case equal: return by(std::equal_to());
      case greater: return by(std::greater());
      default: break;
    }
  }
  compute_lanes<T, T>(step, [=](T a, T b) { return (relation(a, b) & wanted) != 0; });
}

template <class T>
uint32_t relation_of_bits(uint64_t a, uint64_t b, const FloatMode& mode) {
  const auto value = [&](uint64_t bits) {
    return mode.flushes ? flushed(from_bits<T>(bits)) : from_bits<T>(bits);
  };
  return relation(value(a), value(b));
}

template <const FloatFormat& format>
uint32_t relation_of_halves(uint64_t a, uint64_t b, const FloatMode& mode) {
  return relation(half_operand(a, mode, format), half_operand(b, mode, format));
}

/// Every other form of `setp` and `set`. Each has two answers: for a pair of halves one for each, and else
/// the comparison and its opposite. Instruction::target says how both are combined with the third input, a
/// predicate; the fourth input is the value for "true".
void compare_and_combine(Step& step, uint32_t (*relate)(uint64_t, uint64_t, const FloatMode&), bool is_pair) {
  const Instruction& instruction = *step.instruction;
  const LaneMask others = step.true_lanes(instruction.inputs[2]);
  propagate_taints(step);
  for_each_lane(step.lanes, [&](int lane) {
    const auto test = [&](int shift) {
      const uint32_t found =
          relate(step.in(0).bits[lane] >> shift, step.in(1).bits[lane] >> shift, instruction.mode);
      return (found & instruction.variant) != 0;
    };
    const auto combined = [&](bool own) -> uint64_t {
      const bool other = has_lane(others, lane);
      return std::array{own && other, own || other, own != other}[instruction.target] ? step.in(3).bits[lane]
                                                                                      : 0;
    };
    const bool is_true = test(0);
    const uint64_t first = combined(is_true);
    const uint64_t second = combined(is_pair ? test(half_bits) : !is_true);
    step.out().bits[lane] = is_pair ? first | second << half_bits : first;
    if (instruction.outputs.size() == 2) step.out(1).bits[lane] = second;
  });
}

template <auto relate, bool is_pair = false>
void compare_in_general(Step& step) {
  compare_and_combine(step, relate, is_pair);
}

/// What `set` gives for "true": 1 in a floating-point type, and all ones in an integer or its half.
uint32_t true_value(std::string_view result, std::string_view compared) {
  if (result == "f32") return to_bits(1.0F);
  if (is_half(result)) return to_half(1);
  if (is_bfloat16(result)) return to_half(1, formats::bf16);
  return compared.ends_with("x2") ? UINT16_MAX : UINT32_MAX;
}

Handler decode_compare(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const bool sets_number = decoder.statement.opcode == "set";
  const std::string_view type = decoder.type(sets_number ? 1 : 0);
  const auto wanted = take_comparison(decoder);
  const auto operation = decoder.take_one_of({"and", "or", "xor"});
  if (!wanted) return nullptr;
  instruction.variant = *wanted;
  instruction.target = operation.value_or(0);
  instruction.mode.flushes = decoder.take("ftz");

  const bool is_plain = !operation && !sets_number && !instruction.mode.flushes &&
                        decoder.operand(0).form != ptx::Operand::Form::group;
  Handler handler = by_type(Comparable(), type, [&]<class T>() -> Handler {
    return is_plain ? compare<T> : compare_in_general<relation_of_bits<T>>;
  });
  if (is_plain && handler != nullptr) return decoder.plain(handler);

  if (type == "f16") handler = compare_in_general<relation_of_halves<formats::f16>>;
  if (type == "f16x2") handler = compare_in_general<relation_of_halves<formats::f16>, true>;
  if (type == "bf16") handler = compare_in_general<relation_of_halves<formats::bf16>>;
  if (type == "bf16x2") handler = compare_in_general<relation_of_halves<formats::bf16>, true>;
  decoder.plain(handler);
  if (!operation) decoder.read(decoder.builder.constant(1));
  decoder.read(decoder.builder.constant(sets_number ? true_value(decoder.type(), type) : 1));
  return handler;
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
