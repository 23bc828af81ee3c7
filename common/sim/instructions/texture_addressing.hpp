/// @file
/// The first half of a texture fetch: which texels it reads, and with what weights, bit for bit as on an
/// H100.
#pragma once

#include <optional>

#include "sim/device/textures.hpp"

namespace warpschool::sim {

/// Weights have eight fraction bits, so those of one fetch add up to this.
inline constexpr int full_weight = 256;

/// One texel that a fetch reads.
struct Tap {
  bool is_used =
      false;  ///< If not, the rest means nothing. A used tap's weight may still have been rounded to 0.
  bool is_border = false;  ///< It lies outside the texture, and has the border's colour.
  int weight = 0;          ///< From 0 to full_weight.
  int level = 0;           ///< Of the mipmap.
  size_t offset = 0;       ///< In bytes, from that level's first texel.
};

/// The taps in one square of texels: (0, 0), (1, 0), (0, 1) and (1, 1).
inline constexpr size_t taps_per_square = 4;

/// Two squares: in two slices of a 3D texture, or in two levels of a mipmap.
using Taps = std::array<Tap, 2 * taps_per_square>;

/// Where a fetch samples.
struct TextureCoordinates {
  std::array<double, 3> at{};  ///< x, y and z; for a cubemap, a direction. Those that the fetch lacks are 0.
  uint32_t layer = 0;          ///< For a layered texture.
  std::optional<float> level;  ///< Of a mipmap, if the fetch names one.
};

/// The one tap of tex1Dfetch. Outside the buffer there is none.
Taps taps_of_index(const Image& buffer, uint32_t index);

/// The taps of any other fetch.
Taps taps_of_sample(const TextureObject& texture, const TextureCoordinates& coordinates);

/// The square that linear filtering would blend, all of it used.
Taps taps_of_gather(const TextureObject& texture, const TextureCoordinates& coordinates);

}  // namespace warpschool::sim
