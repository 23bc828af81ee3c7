/// @file
/// What texture and surface objects stand for.
#pragma once

#include <array>
#include <vector>

#include "sim/device/events.hpp"

namespace warpschool::sim {

/// What each texel holds: one, two or four channels of one type.
struct TexelFormat {
  /// The types of number.
  enum class Kind : uint8_t { signed_integer, unsigned_integer, real };

  Kind kind = Kind::real;      ///< Of each channel.
  uint32_t channel_bytes = 4;  ///< 1, 2 or 4.
  uint32_t channels = 1;       ///< How many.

  /// The size of a texel.
  [[nodiscard]] size_t bytes() const { return size_t{channel_bytes} * channels; }
};

/// How texels are addressed. Each has functions of its own, such as tex1Dfetch, tex2D and tex2DLayered.
enum class Geometry : uint8_t {
  buffer,
  one_d,
  two_d,
  three_d,
  layered_1d,
  layered_2d,
  cubemap,
  layered_cubemap
};

/// Texels in device memory. A GPU keeps a CUDA array in tiles, but no program can see that, so here it is
/// rows.
struct Image {
  uint64_t address = 0;                  ///< Of the first texel.
  TexelFormat format;                    ///< Of each.
  Geometry geometry = Geometry::buffer;  ///< How they are addressed.
  std::array<int, 3> size{1, 1, 1};      ///< Along x, y and z. Layers, and a cubemap's faces, lie along z.
  size_t pitch = 0;                      ///< The bytes from one row's start to the next.

  /// The address of a row's first byte.
  [[nodiscard]] uint64_t row_address(size_t y, size_t z) const { return address + (z * size[1] + y) * pitch; }
};

/// What becomes of a coordinate outside the texture, in the order of cudaTextureAddressMode.
enum class AddressMode : uint8_t { wrap, clamp, mirror, border };

/// How a texture turns coordinates into values.
struct Sampler {
  std::array<AddressMode, 3> modes{};  ///< For x, y and z.
  bool is_normalized = false;          ///< Whether coordinates run from 0 to 1, and not over the size.
  bool is_linear = false;              ///< Whether it interpolates between texels.
  bool reads_normalized = false;       ///< Whether integers come back as floats between -1 or 0, and 1.
  std::array<uint32_t, 4> border{};    ///< The bits of the border's colour.
  bool blends_levels = false;          ///< Whether it interpolates between the levels of a mipmap.
  float level_bias = 0;                ///< Added to the level that is asked for.
  float lowest_level = 0;              ///< The level is then clamped to this
  float highest_level = 0;             ///< and this.
};

/// A texture object or a surface object.
struct TextureObject {
  std::vector<Image> levels;      ///< Just one, unless it is a mipmap.
  Sampler sampler;                ///< For a texture.
  bool is_surface = false;        ///< Which of the two it is.
  LineId created_at = no_line;    ///< The line that made it.
  bool is_destroyed = false;      ///< If so it is kept for a while, to explain a later use.
  LineId destroyed_at = no_line;  ///< The line that destroyed it.
  WorkNumber queued_before = 0;   ///< All work up to this number had been queued by then.
};

/// A kernel misuses a texture or a surface.
struct TextureFault {
  /// How. The last two are only warnings.
  enum class Reason {
    unknown_object,   ///< The handle names no object of the kind that the instruction needs.
    destroyed,        ///< The object was destroyed before the launch.
    freed,            ///< Its memory has been freed.
    wrong_geometry,   ///< The function is for another shape of texture.
    outside,          ///< A surface's coordinates lie outside it, in trap mode.
    misaligned,       ///< A surface's x is no multiple of the access's size.
    destroyed_early,  ///< The object was destroyed after the launch, with no wait for it.
    wrong_type,       ///< It takes a texture's integers for floats, or the reverse.
  };

  Reason reason;                          ///< How.
  Actor actor;                            ///< Who.
  bool is_surface;                        ///< Whether the instruction is for a surface.
  uint64_t handle;                        ///< What it was given.
  const TextureObject* object = nullptr;  ///< What that names, if anything.
  Geometry geometry = Geometry::buffer;   ///< The instruction's.
  Action action = Action::load;           ///< For a surface: what it does.
  std::array<int, 3> at{};                ///< For a surface: x in bytes, y, and z or the layer.
  size_t width = 0;                       ///< For a surface: how many bytes.
  const Region* region = nullptr;         ///< For freed memory: which.
};

}  // namespace warpschool::sim
