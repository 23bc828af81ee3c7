/// @file
/// What the instructions for textures and for surfaces share: their operands, their objects and their memory.
#pragma once

#include "sim/device/textures.hpp"
#include "sim/exec/decoder.hpp"
#include "sim/exec/undefined.hpp"

namespace warpschool::sim {

/// Takes the modifier that names a geometry, such as `.2d`.
std::optional<Geometry> take_geometry(Decoder& decoder);

/// Adds the nth operand, `[handle, {coordinates}]`, to the inputs: the handle, the layer, x, y and z. Those
/// that the geometry lacks are 0. Returns false if the operand has another form.
bool read_coordinates(Decoder& decoder, size_t n, Geometry geometry);

/// The places among an instruction's inputs that read_coordinates() fills.
enum CoordinateInput : size_t { handle_input, layer_input, x_input, after_coordinates = x_input + 3 };

/// The object whose handle is a lane's first input.
/// @param step       The instruction.
/// @param lane       The lane.
/// @param is_surface What the instruction needs.
/// @param geometry   Likewise; nothing if any will do.
/// @throws KernelFault if there is no such object.
const TextureObject& texture_object(const Step& step, int lane, bool is_surface,
                                    std::optional<Geometry> geometry);

/// Describes a fault in a lane's use of an object.
TextureFault texture_fault(const Step& step, int lane, TextureFault::Reason reason,
                           const TextureObject& object);

/// One access of each lane to a texel, or to some bytes of a surface.
struct TexelAccesses {
  /// Adds a lane's.
  /// @param step   The instruction.
  /// @param lane   The lane.
  /// @param object Whose memory.
  /// @param level  Which of its images.
  /// @param offset From that image's first byte.
  /// @param width  How many bytes.
  /// @throws KernelFault if the memory is not there.
  void add(const Step& step, int lane, const TextureObject& object, int level, size_t offset, size_t width);

  /// Tells the observers. `continues` says that the instruction has announced others before.
  void announce(const Step& step, Action action, bool continues) const;

  LaneMask lanes = 0;         ///< Those that have been added.
  PerLane<Region*> regions;   ///< What each touches.
  PerLane<uint64_t> offsets;  ///< Where in it.
  PerLane<uint8_t> widths;    ///< How many bytes.
};

}  // namespace warpschool::sim
