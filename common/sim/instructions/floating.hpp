/// @file
/// What floating-point instructions share: rounding modes, flushing, saturation and the GPU's NaN.
#pragma once

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {

/// Takes the statement's rounding, `.ftz` and `.sat` modifiers into the instruction.
inline void take_float_mode(Decoder& decoder) {
  FloatMode& mode = decoder.instruction.mode;
  mode.rounding = static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  mode.flushes = decoder.take("ftz");
  mode.saturates = decoder.take("sat");
}

/// Makes the host round in one way while it lives.
class RoundingScope {
 public:
  /// Sets the mode.
  explicit RoundingScope(Rounding rounding) : is_directed_(rounding != Rounding::nearest) {
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (is_directed_) std::fesetround(modes[static_cast<int>(rounding)]);
  }
  ~RoundingScope() {
    if (is_directed_) std::fesetround(FE_TONEAREST);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;

 private:
  bool is_directed_;
};

/// The value, or a zero of its sign if it is a subnormal float. `.ftz` leaves other types alone.
template <class T>
T flushed(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
  }
  return value;
}

/// The value clamped to [+0, 1]; NaN becomes +0.
template <class T>
T saturated(T value) {
  return value > 0 ? std::min<T>(value, 1) : 0;
}

/// The value, or the one NaN that a GPU's float arithmetic gives.
template <class T>
T canonical(T value) {
  if constexpr (std::is_same_v<T, float>) return std::isnan(value) ? from_bits<float>(0x7fffffff) : value;
  return value;
}

/// The handler that applies `operation` in each lane, as the instruction's FloatMode asks.
/// @tparam keeps_nan Whether a float NaN keeps its sign and payload, as a double one always does.
template <auto operation, bool keeps_nan = false>
void floating(Step& step) {
  const FloatMode mode = step.instruction->mode;
  [&]<class Result, class... Inputs>(Result (*)(Inputs...)) {
    propagate_taints_to_one<sizeof...(Inputs)>(step);
    const auto plain = [](Inputs... inputs) {
      return keeps_nan ? operation(inputs...) : canonical(operation(inputs...));
    };
    if (mode.rounding == Rounding::nearest && !mode.flushes && !mode.saturates) {
      return compute_lanes<Inputs...>(step, plain);
    }
    const RoundingScope rounding(mode.rounding);
    compute_lane_by_lane<Inputs...>(step, [&](Inputs... inputs) {
      const Result result = plain((mode.flushes ? canonical(flushed(inputs)) : inputs)...);
      if constexpr (std::is_floating_point_v<Result>) {
        if (mode.saturates) return saturated(mode.flushes ? flushed(result) : result);
      }
      return mode.flushes ? flushed(result) : result;
    });
  }(operation);
}

}  // namespace warpschool::sim
