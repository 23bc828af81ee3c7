/// @file
/// The one lane loop that all arithmetic shares.
///
/// An instruction is written as a plain function of one lane's values, such as `T add(T a, T b)`.
/// `lanewise<add<int>>` is then its handler.
#pragma once

#include <utility>

#include "sim/exec/decoder.hpp"
#include "sim/exec/undefined.hpp"
#include "sim/instructions/packed_words.hpp"
#include "sim/ptx/phrases.hpp"

namespace warpschool::sim {

/// Sets `out` to `compute(in...)` in these lanes, with the inputs read as these types.
template <class... Inputs, class Compute, class... Bits>
[[gnu::always_inline]] inline void compute_bits(LaneMask lanes, uint64_t* out, Compute compute,
                                                const Bits*... in) {
  const auto compute_lane = [&](int lane) { out[lane] = to_bits(compute(from_bits<Inputs>(in[lane])...)); };
  using Result = decltype(compute(Inputs()...));
  if constexpr (can_pack<Result> && (can_pack<Inputs> && ...)) {
    if (lanes != all_lanes) return for_each_lane(lanes, compute_lane);
    PackedWords<Result> results;
    results.fill(compute, PackedWords<Inputs>(in)...);
    results.unpack(out);
  } else {
    for_independent_lanes(lanes, compute_lane);
  }
}

/// Sets the first output to `compute(inputs...)` in each lane, with the inputs read as these types.
template <class... Inputs, class Compute, size_t... N>
[[gnu::always_inline]] inline void compute_lanes(const Step& step, Compute compute,
                                                 std::index_sequence<N...> /*inputs*/) {
  compute_bits<Inputs...>(step.lanes, step.out().bits.data(), compute, step.in(N).bits.data()...);
}

/// The same, for as many inputs as there are types.
template <class... Inputs, class Compute>
[[gnu::always_inline]] inline void compute_lanes(const Step& step, Compute compute) {
  compute_lanes<Inputs...>(step, compute, std::index_sequence_for<Inputs...>());
}

/// As compute_lanes(), for instructions that are rare or slow anyway. With no vector copy of its loop, it
/// compiles much sooner.
template <class... Inputs, class Compute>
inline void compute_lane_by_lane(const Step& step, Compute compute) {
  [&]<size_t... N>(std::index_sequence<N...>) {
    const std::array<const uint64_t*, sizeof...(N)> in{step.in(N).bits.data()...};
    uint64_t* out = step.out().bits.data();
    for_each_lane(step.lanes,
                  [&](int lane) { out[lane] = to_bits(compute(from_bits<Inputs>(in[N][lane])...)); });
  }
  (std::index_sequence_for<Inputs...>());
}

/// As propagate_taints(), for an instruction with so many inputs and one output. It has no loop.
template <size_t input_count>
[[gnu::always_inline]] inline void propagate_taints_to_one(const Step& step) {
  LaneMask undefined = 0;
  for (size_t n = 0; n < input_count; ++n) undefined |= step.in(n).undefined;
  if (undefined != 0) [[unlikely]]
    return propagate_taints(step);
  step.out().undefined &= ~step.lanes;
}

/// Applies `operation` in each lane, and leaves the taints to the caller.
template <auto operation>
inline void apply(const Step& step) {
  [&]<class Result, class... Inputs>(Result (*)(Inputs...)) {
    compute_lanes<Inputs...>(step, [](Inputs... inputs) { return operation(inputs...); });
  }(operation);
}

/// The handler that applies `operation` in each lane.
template <auto operation>
void lanewise(Step& step) {
  [&]<class Result, class... Inputs>(Result (*)(Inputs...)) {
    propagate_taints_to_one<sizeof...(Inputs)>(step);
  }(operation);
  apply<operation>(step);
}

/// As lanewise(), for a rare instruction.
template <auto operation>
void lane_by_lane(Step& step) {
  propagate_taints(step);
  [&]<class Result, class... Inputs>(Result (*)(Inputs...)) {
    compute_lane_by_lane<Inputs...>(step, [](Inputs... inputs) { return operation(inputs...); });
  }(operation);
}

/// A list of C++ types.
template <class... T>
struct Types {};

using Unsigned = Types<uint16_t, uint32_t, uint64_t>;                             ///< Also the `.b` types.
using Signed = Types<int16_t, int32_t, int64_t>;                                  ///< The `.s` types.
using Integers = Types<uint16_t, uint32_t, uint64_t, int16_t, int32_t, int64_t>;  ///< Both.
using Words = Types<uint32_t, uint64_t, int32_t, int64_t>;                        ///< 32 and 64 bits.
using Floats = Types<float, double>;                                              ///< `.f32` and `.f64`.

/// Whether T holds values of a PTX type such as "s32".
template <class T>
bool holds(std::string_view type) {
  if constexpr (std::is_same_v<T, bool>) return type == "pred";
  if (ptx::size_of_type(type) != sizeof(T) ||
      type.find_first_not_of("0123456789", 1) != std::string_view::npos)
    return false;
  return std::is_floating_point_v<T> ? type[0] == 'f'
         : std::is_signed_v<T>       ? type[0] == 's'
                                     : type[0] == 'u' || type[0] == 'b';
}

/// Calls `pick<T>()` for the T of the list that holds the PTX type, and returns its handler; or null.
template <class... T, class Pick>
Handler by_type(Types<T...>, std::string_view type, Pick pick) {
  Handler handler = nullptr;
  ((holds<T>(type) && (handler = pick.template operator()<T>()) != nullptr) || ...);
  return handler;
}

/// The decoder of an instruction with no modifier but its type, which must be in `List`.
/// `Operation<T>::of` is the function to apply.
template <class List, template <class> class Operation>
Handler decode_plain(Decoder& decoder) {
  return decoder.plain(
      by_type(List(), decoder.type(), []<class T>() -> Handler { return lanewise<Operation<T>::of>; }));
}

}  // namespace warpschool::sim
