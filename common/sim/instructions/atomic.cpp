/// @file
/// Atomics on integers, half, float and double; and fences.
#include "sim/instructions/atomic.hpp"

#include "sim/instructions/half.hpp"

namespace warpschool::sim {
namespace {

template <class T>
struct Update {
  static T add(T old, T value, T) { return static_cast<T>(to_bits(old) + to_bits(value)); }
  static T minimum(T old, T value, T) { return std::min(old, value); }
  static T maximum(T old, T value, T) { return std::max(old, value); }
  static T increment(T old, T limit, T) { return old >= limit ? 0 : old + 1; }
  static T decrement(T old, T limit, T) { return old == 0 || old > limit ? limit : old - 1; }
  static T bit_and(T old, T value, T) { return old & value; }
  static T bit_or(T old, T value, T) { return old | value; }
  static T bit_xor(T old, T value, T) { return old ^ value; }
  static T exchange(T, T value, T) { return value; }
  static T compare_and_swap(T old, T expected, T value) { return old == expected ? value : old; }
};

Handler decode_integer(Decoder& decoder) {
  using List = Types<uint16_t, uint32_t, uint64_t, int32_t, int64_t>;
  return decode_atomic(decoder, by_type(List(), decoder.type(), [&]<class T>() -> Handler {
                         using U = Update<T>;
                         if (decoder.take("add")) return atomically<T, U::add>;
                         if (decoder.take("min")) return atomically<T, U::minimum>;
                         if (decoder.take("max")) return atomically<T, U::maximum>;
                         if (decoder.take("inc")) return atomically<T, U::increment>;
                         if (decoder.take("dec")) return atomically<T, U::decrement>;
                         if (decoder.take("and")) return atomically<T, U::bit_and>;
                         if (decoder.take("or")) return atomically<T, U::bit_or>;
                         if (decoder.take("xor")) return atomically<T, U::bit_xor>;
                         if (decoder.take("exch")) return atomically<T, U::exchange, false>;
                         return decoder.take("cas") ? atomically<T, U::compare_and_swap> : nullptr;
                       }));
}

/// In global memory a float atomic flushes subnormals to zero; in shared memory it keeps them.
template <class T, bool flushes>
T add_reals(T old, T value, T) {
  return canonical(flushes ? flushed(flushed(old) + flushed(value)) : old + value);
}

template <class T>
void add_atomically(Step& step) {
  const bool is_shared =
      step.instruction->space == Space::shared || is_shared_pointer(step.in(0).bits[first_lane(step.lanes)]);
  (is_shared ? atomically<T, add_reals<T, false>> : atomically<T, add_reals<T, true>>)(step);
}

/// Adds one half, or two that lie side by side.
template <class T>
T add_halves(T old, T value, T) {
  const auto sum = [&](int shift) -> uint32_t {
    return half_result(from_half(old >> shift) + from_half(value >> shift), {});
  };
  return static_cast<T>(sum(0) | sum(half_bits) << half_bits);
}

Handler decode_real(Decoder& decoder) {
  if (!decoder.take("add")) return nullptr;
  if (is_half(decoder.type()) && decoder.take("noftz")) {
    return decode_atomic(decoder, decoder.type() == "f16" ? atomically<uint16_t, add_halves<uint16_t>>
                                                          : atomically<uint32_t, add_halves<uint32_t>>);
  }
  return decode_atomic(
      decoder, by_type(Floats(), decoder.type(), []<class T>() -> Handler { return add_atomically<T>; }));
}

void fence(Step& step) {
  step.executor.device().announce(&Observer::on_fence, step.place(), step.lanes, step.instruction->ordering);
}

Handler decode_fence(Decoder& decoder) {
  take_ordering(decoder, Scope::device);
  // These narrow a fence to some of the accesses before it. It is taken to order them all.
  decoder.take_one_of({"mbarrier_init", "sync_restrict::shared::cta", "sync_restrict::shared::cluster"});
  Ordering& ordering = decoder.instruction.ordering;
  if (!ordering.releases && !ordering.acquires) ordering.releases = ordering.acquires = true;
  decoder.instruction.has_effect = true;
  return fence;
}

const Opcodes atomic_opcodes = {
    {"atom", decode_integer}, {"atom", decode_real},    {"red", decode_integer},
    {"red", decode_real},     {"membar", decode_fence}, {"fence", decode_fence},
};

}  // namespace
}  // namespace warpschool::sim
