/// @file
/// Decodes the `.approx` and `.full` instructions on float and double.
#include "sim/instructions/approximations.hpp"
#include "sim/instructions/floating.hpp"

namespace warpschool::sim {
namespace {

using approximate::flushing;

template <auto operation, class... Inputs>
float with_canonical_nan(Inputs... inputs) {
  return canonical(operation(inputs...));
}

/// Decodes the float instruction whose `.approx` or `.full` has been taken.
template <auto without_ftz, auto with_ftz>
Handler decode_either_form(Decoder& decoder) {
  if (decoder.type() != "f32") return nullptr;
  return decoder.plain([&]<class... Inputs>(float (*)(Inputs...)) -> Handler {
    if (decoder.take("ftz")) return lane_by_lane<with_canonical_nan<with_ftz, Inputs...>>;
    return lane_by_lane<with_canonical_nan<without_ftz, Inputs...>>;
  }(without_ftz));
}

template <auto without_ftz, auto with_ftz = without_ftz>
Handler decode_approximate(Decoder& decoder) {
  return decoder.take("approx") ? decode_either_form<without_ftz, with_ftz>(decoder) : nullptr;
}

Handler decode_full_divide(Decoder& decoder) {
  if (!decoder.take("full")) return nullptr;
  return decode_either_form<approximate::divide_full, approximate::flushing_divide_full>(decoder);
}

template <auto function>
Handler decode_seed(Decoder& decoder) {
  if (decoder.type() != "f64" || !decoder.take("approx") || !decoder.take("ftz")) return nullptr;
  return decoder.plain(lane_by_lane<approximate::seed<function>>);
}

Handler decode_refined_root(Decoder& decoder) {
  if (decoder.type() != "f64" || !decoder.take("approx") || decoder.take("ftz")) return nullptr;
  return decoder.plain(lane_by_lane<approximate::refined_reciprocal_root>);
}

const Opcodes approximate_opcodes = {
    {"div", decode_approximate<approximate::divide, approximate::flushing_divide>},
    {"div", decode_full_divide},
    {"rcp", decode_approximate<approximate::reciprocal, flushing<sfu::reciprocal>>},
    {"rcp", decode_seed<sfu::reciprocal>},
    {"sqrt", decode_approximate<approximate::square_root, flushing<sfu::square_root>>},
    {"rsqrt", decode_approximate<approximate::reciprocal_root, flushing<sfu::reciprocal_root>>},
    {"rsqrt", decode_seed<sfu::reciprocal_root>},
    {"rsqrt", decode_refined_root},
    {"lg2", decode_approximate<approximate::logarithm, flushing<sfu::logarithm>>},
    {"ex2", decode_approximate<approximate::power_of_two, flushing<sfu::power_of_two>>},
    {"sin", decode_approximate<flushing<sfu::sine>>},
    {"cos", decode_approximate<flushing<sfu::cosine>>},
    {"tanh", decode_approximate<approximate::hyperbolic_tangent>},
};

}  // namespace
}  // namespace warpschool::sim
