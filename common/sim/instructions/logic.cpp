/// @file
/// Bitwise logic and shifts.
#include <algorithm>

#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

using BitsOrPredicate = Types<bool, uint16_t, uint32_t, uint64_t>;

template <class T>
struct And {
  static constexpr T decisive = 0;  ///< With this operand, the other does not matter.
  static T of(T a, T b) { return a & b; }
};

template <class T>
struct Or {
  static constexpr T decisive = static_cast<T>(-1);
  static T of(T a, T b) { return a | b; }
};

/// Setting a bit-field is `(word & ~field) | value`. The word's other bits may be undefined without harm.
LaneMask lanes_setting_a_field(const Step& step) {
  LaneMask lanes = 0;
  for_each_lane(step.in(0).undefined ^ step.in(1).undefined, [&](int lane) {
    if (((step.in(0).taint(lane) | step.in(1).taint(lane)) & masked) != 0) lanes |= lane_bit(lane);
  });
  return lanes;
}

/// The compiler turns `i < n && tile[i] > 0` into one `and`, whose result is defined where i >= n.
template <class T, class Operation>
void run_short_circuit(Step& step) {
  LaneMask decided = 0;
  for (int n = 0; n < 2 && (step.in(0).undefined | step.in(1).undefined) != 0; ++n) {
    const Register& input = step.in(n);
    decided |= ~input.undefined &
               lanes_where([&](int lane) { return from_bits<T>(input.bits[lane]) == Operation::decisive; });
  }
  if (std::is_same_v<Operation, Or<T>> && !std::is_same_v<T, bool>) decided |= lanes_setting_a_field(step);
  propagate_taints(step, decided);
  if (std::is_same_v<Operation, And<T>> && step.instruction->inputs[1].bank == Bank::constant) {
    for_each_lane(step.out().undefined & step.lanes, [&](int lane) { step.out().taints[lane] |= masked; });
  }
  apply<Operation::of>(step);
}

template <template <class> class Operation>
Handler decode_short_circuit(Decoder& decoder) {
  return decoder.plain(by_type(BitsOrPredicate(), decoder.type(),
                               []<class T>() -> Handler { return run_short_circuit<T, Operation<T>>; }));
}

template <class T>
struct Xor {
  static T of(T a, T b) { return a ^ b; }
};

template <class T>
struct Not {
  static T of(T a) { return a ^ static_cast<T>(-1); }
};

template <class T>
struct IsZero {
  static T of(T a) { return a == 0; }
};

/// Any function of three bits, given as its truth table.
uint32_t look_up(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((table >> row & 1) != 0) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

// Unlike C++, PTX defines a shift by the whole width or more: every bit is shifted out.
template <class T>
struct ShiftLeft {
  static T of(T a, uint32_t count) { return count < 8 * sizeof(T) ? static_cast<T>(a << count) : 0; }
};

template <class T>
struct ShiftRight {
  static T of(T a, uint32_t count) {
    constexpr uint32_t last_bit = 8 * sizeof(T) - 1;
    return count <= last_bit || std::is_signed_v<T> ? static_cast<T>(a >> std::min(count, last_bit)) : 0;
  }
};

template <bool left, bool clamps>
uint32_t funnel_shift(uint32_t low, uint32_t high, uint32_t count) {
  const uint64_t both = uint64_t{high} << 32 | low;
  count = clamps ? std::min(count, 32U) : count % 32;
  return static_cast<uint32_t>(left ? both << count >> 32 : both >> count);
}

Handler decode_funnel_shift(Decoder& decoder) {
  const auto direction = decoder.take_one_of({"l", "r"});
  const auto mode = decoder.take_one_of({"clamp", "wrap"});
  if (!direction || !mode) return nullptr;
  constexpr Handler handlers[2][2] = {
      {lanewise<funnel_shift<true, true>>, lanewise<funnel_shift<true, false>>},
      {lanewise<funnel_shift<false, true>>, lanewise<funnel_shift<false, false>>}};
  return decoder.plain(handlers[*direction][*mode]);
}

const Opcodes logic_opcodes = {
    {"and", decode_short_circuit<And>},
    {"or", decode_short_circuit<Or>},
    {"xor", decode_plain<BitsOrPredicate, Xor>},
    {"not", decode_plain<BitsOrPredicate, Not>},
    {"cnot", decode_plain<Unsigned, IsZero>},
    {"lop3", [](Decoder& decoder) { return decoder.plain(lanewise<look_up>); }},
    {"shl", decode_plain<Unsigned, ShiftLeft>},
    {"shr", decode_plain<Integers, ShiftRight>},
    {"shf", decode_funnel_shift},
};

}  // namespace
}  // namespace warpschool::sim
