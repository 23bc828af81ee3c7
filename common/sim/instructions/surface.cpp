/// @file
/// `suld.b` and `sust.b`: loads and stores of a surface's bytes, with no conversion.
#include <algorithm>

#include "sim/instructions/texture_access.hpp"
#include "sim/ptx/phrases.hpp"

namespace warpschool::sim {
namespace {

/// The choices of an access, packed into Instruction::variant.
struct SurfaceForm {
  /// What becomes of coordinates outside the surface.
  enum class Boundary : uint8_t { trap, clamp, zero };

  Geometry geometry;
  Boundary boundary;
  uint8_t element_bytes;
  uint8_t elements;

  [[nodiscard]] int bytes() const { return element_bytes * elements; }
};

/// Where a lane's access lies in its surface; nothing if it is to be ignored.
/// @throws KernelFault
std::optional<size_t> surface_offset(const Step& step, int lane, const TextureObject& surface,
                                     SurfaceForm form, Action action) {
  const Image& image = surface.levels[0];
  const auto coordinate = [&](size_t input) { return from_bits<int>(step.in(input).bits[lane]); };
  const int layer = coordinate(layer_input) & 0xffff;  // A GPU ignores its other bits.
  std::array at{coordinate(x_input), coordinate(x_input + 1),
                form.geometry == Geometry::three_d ? coordinate(x_input + 2) : layer};
  const auto fail = [&](TextureFault::Reason reason, KernelFault::Kind kind) {
    TextureFault fault = texture_fault(step, lane, reason, surface);
    fault.action = action;
    fault.at = at;
    fault.width = form.bytes();
    step.executor.device().announce(&Observer::on_texture_fault, fault);
    throw KernelFault{kind};
  };
  if (at[0] % form.bytes() != 0)
    fail(TextureFault::Reason::misaligned, KernelFault::Kind::misaligned_address);

  const std::array last{(static_cast<int>(image.pitch) / form.bytes() - 1) * form.bytes(), image.size[1] - 1,
                        image.size[2] - 1};
  for (size_t axis = 0; axis < at.size(); ++axis) {
    if (at[axis] >= 0 && at[axis] <= last[axis]) continue;
    if (form.boundary == SurfaceForm::Boundary::trap)
      fail(TextureFault::Reason::outside, KernelFault::Kind::illegal_address);
    if (form.boundary == SurfaceForm::Boundary::zero || last[axis] < 0) return std::nullopt;
    at[axis] = std::clamp(at[axis], 0, last[axis]);
  }
  return image.row_address(at[1], at[2]) - image.address + at[0];
}

TexelAccesses access_surface(const Step& step, SurfaceForm form, Action action) {
  for (size_t input = 0; input < after_coordinates; ++input)
    require_defined(step, step.in(input), UndefinedUse::Use::address);
  TexelAccesses accesses;
  for_each_lane(step.lanes, [&](int lane) {
    const TextureObject& surface = texture_object(step, lane, true, form.geometry);
    if (const auto offset = surface_offset(step, lane, surface, form, action))
      accesses.add(step, lane, surface, 0, *offset, form.bytes());
  });
  accesses.announce(step, action, false);
  return accesses;
}

void load_surface(Step& step) {
  const auto form = std::bit_cast<SurfaceForm>(step.instruction->variant);
  const TexelAccesses accesses = access_surface(step, form, Action::load);
  for (size_t n = 0; n < form.elements; ++n) {
    Register& out = step.out(n);
    for_each_lane(step.lanes, [&](int lane) { out.bits[lane] = 0; });
    out.undefined &= ~step.lanes;
    for_each_lane(accesses.lanes, [&](int lane) {
      const Region& region = *accesses.regions[lane];
      const size_t offset = accesses.offsets[lane] + n * form.element_bytes;
      std::memcpy(&out.bits[lane], region.data + offset, form.element_bytes);
      if (!region.taints.is_defined(offset))
        out.set_taint(lane, taint_of_load(step, lane, region, offset, form.element_bytes));
    });
  }
}

void store_surface(Step& step) {
  if (step.executor.log != nullptr) throw MustRunInOrder();  // A log keeps only the values of plain stores.
  const auto form = std::bit_cast<SurfaceForm>(step.instruction->variant);
  const TexelAccesses accesses = access_surface(step, form, Action::store);
  for (size_t n = 0; n < form.elements; ++n) {
    const Register& in = step.in(after_coordinates + n);
    for_each_lane(accesses.lanes, [&](int lane) {
      Region& region = *accesses.regions[lane];
      const size_t offset = accesses.offsets[lane] + n * form.element_bytes;
      std::memcpy(region.data + offset, &in.bits[lane], form.element_bytes);
      region.taints.set(offset, form.element_bytes, taint_in_use(step, in, lane));
    });
  }
}

/// Decodes all but the values. Returns how many of those there are, or 0 for a form that is refused.
size_t decode_surface_access(Decoder& decoder, size_t address_operand) {
  const std::optional<Geometry> geometry = take_geometry(decoder);
  const std::optional<uint32_t> boundary = decoder.take_one_of({"trap", "clamp", "zero"});
  const std::optional<uint32_t> vector = decoder.take_one_of({"v2", "v4"});
  decoder.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});  // Hints to caches, which change no result.
  const size_t bytes = ptx::size_of_type(decoder.type());
  if (!decoder.take("b") || !geometry || !boundary || bytes == 0 || bytes > sizeof(uint64_t)) return 0;
  const SurfaceForm form{*geometry, static_cast<SurfaceForm::Boundary>(*boundary),
                         static_cast<uint8_t>(bytes), static_cast<uint8_t>(vector ? 2 << *vector : 1)};
  decoder.instruction.variant = std::bit_cast<uint32_t>(form);
  return read_coordinates(decoder, address_operand, *geometry) ? form.elements : 0;
}

Handler decode_suld(Decoder& decoder) {
  const size_t elements = decode_surface_access(decoder, 1);
  decoder.write(0);
  return elements == decoder.instruction.outputs.size() ? load_surface : nullptr;
}

Handler decode_sust(Decoder& decoder) {
  const size_t elements = decode_surface_access(decoder, 0);
  decoder.read(1);
  decoder.instruction.has_effect = true;
  return elements != 0 && decoder.instruction.inputs.size() == after_coordinates + elements ? store_surface
                                                                                            : nullptr;
}

const Opcodes surface_opcodes = {{"suld", decode_suld}, {"sust", decode_sust}};

}  // namespace
}  // namespace warpschool::sim
