/// @file
/// Turns coordinates into fixed point, applies the address modes, and shares out the weights.
#include "sim/instructions/texture_addressing.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/instructions/sfu.hpp"

namespace warpschool::sim {
namespace {

/// Where a sample lies along one axis.
struct AxisSample {
  std::array<int, 2> texels{};  ///< The one before it and the one after it; -1 for the border.
  int fraction = 0;             ///< The second one's weight.
};

int address_texel(int64_t index, int64_t size, AddressMode mode) {
  if (index >= 0 && index < size) return static_cast<int>(index);
  const int64_t in_period = (index % (2 * size) + 2 * size) % (2 * size);
  switch (mode) {
    case AddressMode::wrap: return static_cast<int>(in_period % size);
    case AddressMode::mirror: return static_cast<int>(std::min(in_period, 2 * size - 1 - in_period));
    case AddressMode::clamp: return static_cast<int>(index < 0 ? 0 : size - 1);
    default: return -1;
  }
}

/// A normalized coordinate is cut to so many fraction bits before it is scaled. A large texture gets more.
int coordinate_bits(const Image& image) {
  const int longest =
      std::max({image.size[0], image.size[1], image.geometry == Geometry::three_d ? image.size[2] : 1});
  return longest <= 8192 ? 21 : longest <= (image.geometry == Geometry::three_d ? 16384 : 65536) ? 22 : 23;
}

/// Samples one level of a texture.
struct LevelSampler {
  const Image& image;
  const Sampler& sampler;
  int level;
  int normalized_bits;  ///< 0 for coordinates that are not normalized.
  bool is_linear;

  [[nodiscard]] AxisSample along(int axis, double coordinate) const {
    constexpr double far = 1 << 30;  // From here on every float is even, and lies outside every texture.
    const bool is_zero = std::isnan(coordinate) || std::abs(coordinate) < FLT_MIN;
    double position = is_zero ? 0 : std::clamp(coordinate, -far, far);
    AddressMode mode = sampler.modes[axis];
    if (normalized_bits != 0) {
      const double steps = 1 << normalized_bits;
      position = std::floor(position * steps) / steps * image.size[axis];
    } else if (mode != AddressMode::border) {
      mode = AddressMode::clamp;
    }
    const auto texel = [&](int64_t index) { return address_texel(index, image.size[axis], mode); };
    if (!is_linear) return {{texel(static_cast<int64_t>(std::floor(position)))}};
    // A texel's value belongs to its centre.
    const int64_t fixed = static_cast<int64_t>(std::floor(position * full_weight + 0.5)) - full_weight / 2;
    const std::array texels{texel(fixed >> 8), texel((fixed >> 8) + 1)};
    const bool is_clamped = mode == AddressMode::clamp && texels[0] == texels[1];
    return {texels, is_clamped ? 0 : static_cast<int>(fixed & 0xff)};
  }

  /// Shares a weight out among a square of one slice: first along x, and then along y. Each product is
  /// rounded to eight bits, and its neighbour gets the rest.
  void fill_square(Tap* taps, const AxisSample& x, const AxisSample& y, int slice, int weight) const {
    const auto part = [](int whole, int fraction) {
      return (whole * fraction + full_weight / 2) / full_weight;
    };
    const int right = part(weight, x.fraction);
    const int first = part(weight - right, full_weight - y.fraction);
    const int last = part(right, y.fraction);
    const std::array<int, taps_per_square> weights{first, right - last, weight - right - first, last};
    for (size_t i = 0; i < taps_per_square; ++i) {
      const int column = x.texels[i % 2];
      const int row = y.texels[i / 2];
      taps[i] = {.is_used = (i % 2 == 0 || x.fraction != 0) && (i / 2 == 0 || y.fraction != 0),
                 .is_border = column < 0 || row < 0 || slice < 0,
                 .weight = weights[i],
                 .level = level,
                 .offset = image.row_address(row, slice) - image.address + column * image.format.bytes()};
    }
  }

  /// Fills one square, or for a 3D texture two.
  void fill(Tap* taps, const TextureCoordinates& coordinates, int weight) const {
    const AxisSample x = along(0, coordinates.at[0]);
    // A plain 1D texture is a 2D one that is sampled at y = 0.
    const AxisSample y = image.geometry == Geometry::layered_1d ? AxisSample() : along(1, coordinates.at[1]);
    if (image.geometry != Geometry::three_d)
      return fill_square(taps, x, y,
                         static_cast<int>(std::min<uint32_t>(coordinates.layer, image.size[2] - 1)), weight);
    const AxisSample z = along(2, coordinates.at[2]);
    fill_square(taps, x, y, z.texels[0], weight - z.fraction);
    if (z.fraction != 0) fill_square(taps + taps_per_square, x, y, z.texels[1], z.fraction);
  }
};

/// Turns a direction into normalized coordinates on the face that it points at, as a layer.
TextureCoordinates on_cube_face(const Image& image, TextureCoordinates direction) {
  constexpr uint32_t faces = 6;
  // The kernel's own code scales the direction, in floats and with an approximate reciprocal.
  const auto flushed = [](double value) {
    return std::isnan(value) || std::abs(value) < FLT_MIN ? 0 : value;
  };
  double longest = 0;
  for (const double part : direction.at) longest = std::max(longest, std::abs(flushed(part)));
  const double scale = flushed(sfu::reciprocal(longest));
  for (double& part : direction.at) part = flushed(static_cast<float>(flushed(part) * scale));

  const auto [x, y, z] = direction.at;
  const int axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x) ? 1 : 0;
  const bool is_negative = direction.at[axis] < 0;
  const double sign = is_negative ? -1 : 1;
  const double across = axis == 0 ? -sign * z : axis == 1 ? x : sign * x;
  const double down = axis == 1 ? sign * z : -y;
  const uint32_t cube = std::min(direction.layer, image.size[2] / faces - 1);
  return {{across / 2 + 0.5, down / 2 + 0.5, 0},
          cube * faces + 2 * axis + (is_negative ? 1 : 0),
          direction.level};
}

/// The level of a mipmap that a fetch asks for, with eight fraction bits.
int fixed_level(const TextureObject& texture, std::optional<float> level) {
  const auto fixed = [](float value) {
    return std::isnan(value) ? 0 : static_cast<int>(std::clamp(value, -64.0F, 64.0F) * full_weight);
  };
  const Sampler& sampler = texture.sampler;
  const int biased = level ? fixed(*level) + fixed(sampler.level_bias) : 0;
  const int wanted = std::max(std::min(biased, fixed(sampler.highest_level)), fixed(sampler.lowest_level));
  return std::clamp(wanted, 0, static_cast<int>(texture.levels.size() - 1) * full_weight);
}

LevelSampler sampler_for(const TextureObject& texture, int level, bool is_linear) {
  const Image& base = texture.levels[0];
  const bool is_normalized =
      texture.sampler.is_normalized || texture.levels.size() > 1 || base.geometry >= Geometry::cubemap;
  return {texture.levels[level], texture.sampler, level,
          is_normalized ? coordinate_bits(texture.levels[level]) : 0, is_linear};
}

}  // namespace

Taps taps_of_index(const Image& buffer, uint32_t index) {
  return {Tap{.is_used = index < static_cast<uint32_t>(buffer.size[0]),
              .weight = full_weight,
              .offset = index * buffer.format.bytes()}};
}

Taps taps_of_sample(const TextureObject& texture, const TextureCoordinates& coordinates) {
  const Image& base = texture.levels[0];
  const TextureCoordinates flat =
      base.geometry >= Geometry::cubemap ? on_cube_face(base, coordinates) : coordinates;
  int fixed = texture.levels.size() > 1 ? fixed_level(texture, coordinates.level) : 0;
  if (!texture.sampler.blends_levels) fixed = (fixed + full_weight / 2) / full_weight * full_weight;
  const int level = fixed / full_weight;
  const int fraction = fixed % full_weight;

  Taps taps;
  sampler_for(texture, level, texture.sampler.is_linear).fill(taps.data(), flat, full_weight - fraction);
  if (fraction != 0)
    sampler_for(texture, level + 1, texture.sampler.is_linear).fill(&taps[taps_per_square], flat, fraction);
  return taps;
}

Taps taps_of_gather(const TextureObject& texture, const TextureCoordinates& coordinates) {
  Taps taps;
  sampler_for(texture, 0, true).fill(taps.data(), coordinates, full_weight);
  for (size_t i = 0; i < taps_per_square; ++i) taps[i].is_used = true;
  return taps;
}

}  // namespace warpschool::sim
