/// @file
/// Arithmetic on the bytes or halves of a word: dot products, and the "video" instructions behind the __v*
/// intrinsics. Operands with a selector, such as `%r1.b2`, are unsupported; only hand-written PTX has them.
#include <algorithm>

#include "sim/instructions/compare.hpp"
#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

/// The type of each of a word's parts.
struct Part {
  uint8_t width = 32;
  bool is_signed = false;

  [[nodiscard]] int64_t mask() const { return (int64_t{1} << width) - 1; }
  [[nodiscard]] int64_t lowest() const { return is_signed ? -(mask() + 1) / 2 : 0; }
  [[nodiscard]] int64_t clamp(int64_t value) const { return std::clamp(value, lowest(), lowest() + mask()); }

  /// The word's nth part.
  [[nodiscard]] int64_t of(uint32_t word, int n = 0) const {
    return (((word >> n * width) - lowest()) & mask()) + lowest();
  }
};

/// How the results of a word's parts meet the third operand.
enum class Second : uint8_t { add, min, max, none };

/// All of an instruction's modifiers. They reach its handler as one more input.
struct PackedForm {
  Part result, a, b;
  bool saturates = false;
  Second second = Second::none;
};

/// Has a handler's last input be the form. An instruction without a third operand gets 0 for it.
Handler with_form(Decoder& decoder, Handler handler, PackedForm form) {
  decoder.plain(handler);
  if (decoder.operand_count() == 3) decoder.read(decoder.builder.constant(0));
  decoder.read(decoder.builder.constant(std::bit_cast<uint64_t>(form)));
  return handler;
}

/// Adds to `sum` the products of each part of `a` with a byte of `b`, from byte `first` on.
template <int first>
uint32_t dot_product(uint32_t a, uint32_t b, uint32_t sum, uint64_t form_bits) {
  const auto form = std::bit_cast<PackedForm>(form_bits);
  for (int n = 0; n < 32 / form.a.width; ++n) sum += form.a.of(a, n) * form.b.of(b, first + n);
  return sum;
}

template <uint8_t width>
Handler decode_dot_product(Decoder& decoder) {
  const bool is_high = width == 16 && decoder.take_one_of({"lo", "hi"}) == 1U;
  return with_form(decoder, is_high ? lane_by_lane<dot_product<2>> : lane_by_lane<dot_product<0>>,
                   {.a = {width, decoder.type(0) == "s32"}, .b = {8, decoder.type(1) == "s32"}});
}

/// One part's result, before it is clamped or cut to size. `variant` is Instruction::variant.
using OnParts = int64_t (*)(int64_t a, int64_t b, uint32_t variant);

int64_t part_sum(int64_t a, int64_t b, uint32_t) { return a + b; }
int64_t part_difference(int64_t a, int64_t b, uint32_t) { return a - b; }
int64_t part_distance(int64_t a, int64_t b, uint32_t) { return std::abs(a - b); }
int64_t part_minimum(int64_t a, int64_t b, uint32_t) { return std::min(a, b); }
int64_t part_maximum(int64_t a, int64_t b, uint32_t) { return std::max(a, b); }
int64_t part_average(int64_t a, int64_t b, uint32_t) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }
int64_t part_comparison(int64_t a, int64_t b, uint32_t wanted) { return (relation(a, b) & wanted) != 0; }

template <bool left>
int64_t part_shift(int64_t a, int64_t b, uint32_t wraps) {
  const int64_t count = wraps != 0 ? b % 32 : std::min<int64_t>(b, 32);
  return left ? a << count : a >> count;
}

void run_video(Step& step, OnParts operation) {
  propagate_taints(step);
  compute_lane_by_lane<uint32_t, uint32_t, uint32_t, uint64_t>(
      step, [&](uint32_t a, uint32_t b, uint32_t c, uint64_t form_bits) {
        const auto form = std::bit_cast<PackedForm>(form_bits);
        const Part whole{32, form.result.is_signed};
        uint32_t word = form.second == Second::none ? 0 : c;
        for (int n = 0; n < 32 / form.result.width; ++n) {
          int64_t part = operation(form.a.of(a, n), form.b.of(b, n), step.instruction->variant);
          if (form.saturates) part = form.result.clamp(part);
          switch (form.second) {
            case Second::add: word += static_cast<uint32_t>(part); break;
            case Second::min: word = std::min(part, whole.of(c)); break;
            case Second::max: word = std::max(part, whole.of(c)); break;
            case Second::none: word |= (part & form.result.mask()) << n * form.result.width; break;
          }
        }
        return word;
      });
}

/// `vadd` works on a whole word, `vadd2` on its halves and `vadd4` on its bytes.
Handler decode_parts(Decoder& decoder, Handler handler) {
  const char parts = decoder.statement.opcode.back();
  const uint8_t width = parts == '4' ? 8 : parts == '2' ? 16 : 32;
  const size_t first_input = decoder.type(2).empty() ? 0 : 1;  // A comparison's result has no type.
  const auto part = [&](size_t type) { return Part{width, decoder.type(type) == "s32"}; };
  // After an operation that can overflow, an H100's `.min` and `.max` are not the manual's. They stay
  // unsupported.
  const bool is_extreme = decoder.statement.opcode == "vmin" || decoder.statement.opcode == "vmax";
  const auto second = is_extreme ? decoder.take_one_of({"add", "min", "max"}) : decoder.take_one_of({"add"});
  return with_form(decoder, handler,
                   {part(0), part(first_input), part(first_input + 1), decoder.take("sat"),
                    second ? static_cast<Second>(*second) : Second::none});
}

template <OnParts operation>
Handler decode_video(Decoder& decoder) {
  return decode_parts(decoder, [](Step& step) { run_video(step, operation); });
}

Handler decode_video_comparison(Decoder& decoder) {
  const auto wanted = take_comparison(decoder);
  decoder.instruction.variant = wanted.value_or(0);
  return wanted ? decode_video<part_comparison>(decoder) : nullptr;
}

template <bool left>
Handler decode_video_shift(Decoder& decoder) {
  const auto wraps = decoder.take_one_of({"clamp", "wrap"});
  decoder.instruction.variant = wraps.value_or(0);
  return wraps && decoder.type(2) == "u32" ? decode_video<part_shift<left>>(decoder) : nullptr;
}

const Opcodes packed_opcodes = {
    {"dp4a", decode_dot_product<8>},
    {"dp2a", decode_dot_product<16>},
    {"vadd", decode_video<part_sum>},
    {"vadd2", decode_video<part_sum>},
    {"vadd4", decode_video<part_sum>},
    {"vsub", decode_video<part_difference>},
    {"vsub2", decode_video<part_difference>},
    {"vsub4", decode_video<part_difference>},
    {"vabsdiff", decode_video<part_distance>},
    {"vabsdiff2", decode_video<part_distance>},
    {"vabsdiff4", decode_video<part_distance>},
    {"vmin", decode_video<part_minimum>},
    {"vmin2", decode_video<part_minimum>},
    {"vmin4", decode_video<part_minimum>},
    {"vmax", decode_video<part_maximum>},
    {"vmax2", decode_video<part_maximum>},
    {"vmax4", decode_video<part_maximum>},
    {"vavrg2", decode_video<part_average>},
    {"vavrg4", decode_video<part_average>},
    {"vset", decode_video_comparison},
    {"vset2", decode_video_comparison},
    {"vset4", decode_video_comparison},
    {"vshl", decode_video_shift<true>},
    {"vshr", decode_video_shift<false>},
};

}  // namespace
}  // namespace warpschool::sim
