/// @file
/// Counting, finding, extracting and rearranging bits.
#include <algorithm>

#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

using UnsignedWords = Types<uint32_t, uint64_t>;

template <class T>
constexpr uint32_t bit_count = 8 * sizeof(T);

uint64_t low_bits(uint32_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

template <class T>
struct CountOnes {
  static int of(T a) { return std::popcount(a); }
};

template <class T>
struct CountLeadingZeros {
  static int of(T a) { return std::countl_zero(a); }
};

template <class T>
struct Reverse {
  static T of(T a) {
    T reversed = 0;
    for (uint32_t bit = 0; bit < bit_count<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  }
};

/// The highest bit that differs from the sign, or how far to shift it to the top; all ones if there is none.
template <class T, bool as_shift>
uint32_t find_highest(T a) {
  const auto bits = static_cast<std::make_unsigned_t<T>>(std::cmp_less(a, 0) ? ~a : a);
  if (bits == 0) return UINT32_MAX;
  return as_shift ? std::countl_zero(bits) : std::bit_width(bits) - 1;
}

Handler decode_find(Decoder& decoder) {
  return decoder.plain(by_type(Words(), decoder.type(), [&]<class T>() -> Handler {
    return decoder.take("shiftamt") ? lanewise<find_highest<T, true>> : lanewise<find_highest<T, false>>;
  }));
}

template <class T>
struct Extract {
  static T of(T a, uint8_t start, uint8_t length) {
    if (length == 0) return 0;
    const uint32_t inside = start < bit_count<T> ? std::min<uint32_t>(length, bit_count<T> - start) : 0;
    const uint64_t field = inside == 0 ? 0 : to_bits(a) >> start & low_bits(inside);
    const uint32_t top = std::min<uint32_t>(start + length, bit_count<T>) - 1;
    const bool negative = std::is_signed_v<T> && (to_bits(a) >> top & 1) != 0;
    return static_cast<T>(negative ? field | ~low_bits(inside) : field);
  }
};

template <class T>
T insert(T field, T into, uint8_t start, uint8_t length) {
  if (start >= bit_count<T>) return into;
  const T mask = static_cast<T>(low_bits(length) << start);
  return (into & ~mask) | (field << start & mask);
}

/// nvcc packs small structs and vectors with `bfi` and `prmt`, and has undefined values for their padding. So
/// a word counts as defined if a part of it is.
template <class T>
void insert_field(Step& step) {
  const LaneMask no_part = step.in(0).undefined & step.in(1).undefined;
  propagate_taints(step, ~(no_part | step.in(2).undefined | step.in(3).undefined));
  apply<insert<T>>(step);
}

Handler decode_insert(Decoder& decoder) {
  return decoder.plain(
      by_type(UnsignedWords(), decoder.type(), []<class T>() -> Handler { return insert_field<T>; }));
}

/// Picks four of the eight bytes. The top bit of a selector asks for the byte's sign instead.
uint32_t permute(uint32_t low, uint32_t high, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) {
    const uint32_t selector = selectors >> 4 * i;
    const auto byte = static_cast<int8_t>(bytes >> 8 * (selector & 7));
    result |= uint32_t{static_cast<uint8_t>((selector & 8) != 0 ? byte >> 7 : byte)} << 8 * i;
  }
  return result;
}

/// A permutation that picks from one input alone is as defined as that input.
void permute_bytes(Step& step) {
  constexpr uint32_t second_input = 0x4444;  // In each selector, the bit that says which input.
  if ((step.in(0).undefined | step.in(1).undefined | step.in(2).undefined) == 0)
    return lanewise<permute>(step);
  const LaneMask has_defined_byte = lanes_where([&](int lane) {
    const uint32_t picks = step.in(2).bits[lane] & second_input;
    return (picks != second_input && !has_lane(step.in(0).undefined, lane)) ||
           (picks != 0 && !has_lane(step.in(1).undefined, lane));
  });
  propagate_taints(step, has_defined_byte & ~step.in(2).undefined);
  apply<permute>(step);
}

/// Each named mode is four sets of selectors, of which the low two bits of `choice` take one.
uint32_t permute_in_mode(uint32_t low, uint32_t high, uint32_t choice, uint32_t mode) {
  constexpr uint32_t selectors[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543},  // f4e: four bytes forwards.
      {0x5670, 0x6701, 0x7012, 0x0123},  // b4e: four bytes backwards.
      {0x0000, 0x1111, 0x2222, 0x3333},  // rc8: one byte repeated.
      {0x3210, 0x3211, 0x3222, 0x3333},  // ecl: clamped at the left edge.
      {0x0000, 0x1110, 0x2210, 0x3210},  // ecr: clamped at the right edge.
      {0x1010, 0x3232, 0x1010, 0x3232},  // rc16: two bytes repeated.
  };
  return permute(low, high, selectors[mode][choice % 4]);
}

Handler decode_permute(Decoder& decoder) {
  const auto mode = decoder.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  const Handler handler = decoder.plain(mode ? lane_by_lane<permute_in_mode> : permute_bytes);
  if (mode) decoder.read(decoder.builder.constant(*mode));
  return handler;
}

/// Extends the low `length` bits by their sign, or for an unsigned T by zeros.
template <class T, bool clamps>
T extend(T a, uint32_t length) {
  return Extract<T>::of(a, 0, clamps ? std::min(length, 32U) : length % 32);
}

Handler decode_extend(Decoder& decoder) {
  return decoder.plain(by_type(Types<int32_t, uint32_t>(), decoder.type(), [&]<class T>() -> Handler {
    if (decoder.take("clamp")) return lane_by_lane<extend<T, true>>;
    return decoder.take("wrap") ? lane_by_lane<extend<T, false>> : nullptr;
  }));
}

template <bool clamps>
uint32_t make_mask(uint32_t start, uint32_t length) {
  const auto limited = [](uint32_t count) { return clamps ? std::min(count, 32U) : count % 32; };
  return static_cast<uint32_t>(low_bits(limited(length)) << limited(start));
}

Handler decode_mask(Decoder& decoder) {
  if (decoder.take("clamp")) return decoder.plain(lanewise<make_mask<true>>);
  return decoder.take("wrap") ? decoder.plain(lanewise<make_mask<false>>) : nullptr;
}

/// The position of the nth set bit from `base`, upwards or for a negative n downwards; or all ones.
uint32_t find_nth_set(uint32_t mask, uint32_t base, int32_t n) {
  if (n == 0) return base < 32 && (mask >> base & 1) != 0 ? base : UINT32_MAX;
  const int step = n > 0 ? 1 : -1;
  for (uint32_t bit = base; bit < 32; bit += step) {
    if ((mask >> bit & 1) != 0) n -= step;
    if (n == 0) return bit;
  }
  return UINT32_MAX;
}

const Opcodes bit_fields_opcodes = {
    {"popc", decode_plain<UnsignedWords, CountOnes>},
    {"clz", decode_plain<UnsignedWords, CountLeadingZeros>},
    {"brev", decode_plain<UnsignedWords, Reverse>},
    {"bfind", decode_find},
    {"bfe", decode_plain<Words, Extract>},
    {"bfi", decode_insert},
    {"prmt", decode_permute},
    {"szext", decode_extend},
    {"bmsk", decode_mask},
    {"fns", [](Decoder& decoder) { return decoder.plain(lane_by_lane<find_nth_set>); }},
};

}  // namespace
}  // namespace warpschool::sim
