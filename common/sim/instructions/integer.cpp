/// @file
/// Integer arithmetic. It wraps round, so it is done in unsigned types, where C++ allows that.
#include <algorithm>
#include <limits>

#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/products.hpp"

namespace warpschool::sim {
namespace {

template <class T>
struct Add {
  static T of(T a, T b) { return static_cast<T>(to_bits(a) + to_bits(b)); }
};

template <class T>
struct Subtract {
  static T of(T a, T b) { return static_cast<T>(to_bits(a) - to_bits(b)); }
};

template <class T>
struct Negate {
  static T of(T a) { return Subtract<T>::of(0, a); }
};

template <class T>
struct Absolute {
  static T of(T a) { return a < 0 ? Negate<T>::of(a) : a; }
};

template <class T>
struct Minimum {
  static T of(T a, T b) { return std::min(a, b); }
};

template <class T>
struct Maximum {
  static T of(T a, T b) { return std::max(a, b); }
};

template <class T>
struct SumOfDifference {
  static T of(T a, T b, T c) { return Add<T>::of(c, Subtract<T>::of(std::max(a, b), std::min(a, b))); }
};

template <class T>
bool is_minus_one(T value) {
  return std::is_signed_v<T> && value == static_cast<T>(-1);
}

// A GPU does not trap on a division by zero, or on the most negative number over -1, as the host would.
template <class T>
struct Divide {
  static T of(T a, T b) { return b == 0 ? static_cast<T>(-1) : is_minus_one(b) ? Negate<T>::of(a) : a / b; }
};

template <class T>
struct Remainder {
  static T of(T a, T b) { return b == 0 ? static_cast<T>(-1) : is_minus_one(b) ? 0 : a % b; }
};

int32_t saturate(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}
int32_t add_saturated(int32_t a, int32_t b) { return saturate(int64_t{a} + b); }
int32_t subtract_saturated(int32_t a, int32_t b) { return saturate(int64_t{a} - b); }

template <template <class> class Wrapping, auto saturated>
Handler decode_sum(Decoder& decoder) {
  if (decoder.type() == "s32" && decoder.take("sat")) return decoder.plain(lanewise<saturated>);
  return decode_plain<Integers, Wrapping>(decoder);
}

/// Bits `shift` and up of the product of the operands' low 24 bits.
template <class T, int shift>
uint64_t product_of_24_bits(T a, T b) {
  const auto low_bits = [](T value) {
    return Wide<T>{static_cast<T>(static_cast<uint32_t>(value) << 8) >> 8};
  };
  return static_cast<uint64_t>(low_bits(a) * low_bits(b) >> shift);
}

template <class T, auto product>
uint64_t product_plus(T a, T b, uint64_t c) {
  return product(a, b) + c;
}

/// The handler for a product alone, or with a third operand added to it.
template <class T, auto product>
Handler product_handler(const Decoder& decoder) {
  return decoder.operand_count() == 4 ? lanewise<product_plus<T, product>> : lanewise<product>;
}

int32_t high_product_plus_saturated(int32_t a, int32_t b, int32_t c) {
  return add_saturated(static_cast<int32_t>(high_product(a, b)), c);
}

Handler decode_multiply(Decoder& decoder) {
  if (decoder.type() == "s32" && decoder.operand_count() == 4 && decoder.take("sat")) {
    return decoder.take("hi") ? decoder.plain(lane_by_lane<high_product_plus_saturated>) : nullptr;
  }
  return decoder.plain(by_type(Integers(), decoder.type(), [&]<class T>() -> Handler {
    if (decoder.take("lo")) return product_handler<T, low_product<T>>(decoder);
    if (decoder.take("hi")) return product_handler<T, high_product<T>>(decoder);
    return decoder.take("wide") ? product_handler<T, wide_product<T>>(decoder) : nullptr;
  }));
}

Handler decode_multiply_24(Decoder& decoder) {
  return decoder.plain(by_type(Types<int32_t, uint32_t>(), decoder.type(), [&]<class T>() -> Handler {
    if (decoder.take("lo")) return product_handler<T, product_of_24_bits<T, 0>>(decoder);
    return decoder.take("hi") ? product_handler<T, product_of_24_bits<T, 16>>(decoder) : nullptr;
  }));
}

const Opcodes integer_opcodes = {
    {"add", decode_sum<Add, add_saturated>},
    {"sub", decode_sum<Subtract, subtract_saturated>},
    {"neg", decode_plain<Signed, Negate>},
    {"abs", decode_plain<Signed, Absolute>},
    {"min", decode_plain<Integers, Minimum>},
    {"max", decode_plain<Integers, Maximum>},
    {"sad", decode_plain<Integers, SumOfDifference>},
    {"div", decode_plain<Integers, Divide>},
    {"rem", decode_plain<Integers, Remainder>},
    {"mul", decode_multiply},
    {"mad", decode_multiply},
    {"mul24", decode_multiply_24},
    {"mad24", decode_multiply_24},
};

}  // namespace
}  // namespace warpschool::sim
