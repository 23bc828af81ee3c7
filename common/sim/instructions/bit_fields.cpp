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
struct Insert {
  static T of(T field, T into, uint8_t start, uint8_t length) {
    if (start >= bit_count<T>) return into;
    const T mask = static_cast<T>(low_bits(length) << start);
    return (into & ~mask) | (field << start & mask);
  }
};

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
    {"bfi", decode_plain<UnsignedWords, Insert>},
    {"prmt", [](Decoder& decoder) { return decoder.plain(lanewise<permute>); }},
    {"bmsk", decode_mask},
    {"fns", [](Decoder& decoder) { return decoder.plain(lanewise<find_nth_set>); }},
};

}  // namespace
}  // namespace warpschool::sim
