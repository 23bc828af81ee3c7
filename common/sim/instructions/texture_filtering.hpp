/// @file
/// The second half of a texture fetch: what it makes of one channel of its texels, bit for bit as on an H100.
#pragma once

#include "sim/instructions/texture_addressing.hpp"

namespace warpschool::sim {

/// One channel of each tap, as stored: a narrow one lies in the low bits.
using TapValues = std::array<uint32_t, std::tuple_size_v<Taps>>;

/// One channel of the border's colour, as a texel would store it.
uint32_t border_value(const TextureObject& texture, size_t channel);

/// The 32 bits that a fetch with no filtering gives for a stored channel.
uint32_t widen_texel(const TextureObject& texture, uint32_t stored);

/// The bits of the float that filtering gives.
uint32_t blend_texels(const TexelFormat& format, const Taps& taps, const TapValues& stored);

}  // namespace warpschool::sim
