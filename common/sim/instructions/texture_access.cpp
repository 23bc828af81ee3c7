/// @file
/// Checks a kernel's handles, and announces its accesses to texels as those to any other device memory.
#include "sim/instructions/texture_access.hpp"

namespace warpschool::sim {
namespace {

[[noreturn]] void fail_on_texture(const Step& step, const TextureFault& fault) {
  step.executor.device().announce(&Observer::on_texture_fault, fault);
  throw KernelFault{KernelFault::Kind::illegal_address};
}

bool fits_geometry(Geometry wanted, Geometry actual, bool is_surface) {
  // To the hardware a 1D texture is a 2D one with one row, and a cubemap's surface is six layers.
  const auto is_flat = [](Geometry geometry) {
    return geometry == Geometry::one_d || geometry == Geometry::two_d;
  };
  if (is_surface && wanted == Geometry::layered_2d && actual >= Geometry::cubemap) return true;
  return wanted == actual || (!is_surface && is_flat(wanted) && is_flat(actual));
}

}  // namespace

std::optional<Geometry> take_geometry(Decoder& decoder) {
  const std::optional<uint32_t> choice =
      decoder.take_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  if (!choice) return std::nullopt;
  return static_cast<Geometry>(static_cast<uint32_t>(Geometry::one_d) + *choice);
}

bool read_coordinates(Decoder& decoder, size_t n, Geometry geometry) {
  const bool has_layer = geometry == Geometry::layered_1d || geometry == Geometry::layered_2d ||
                         geometry == Geometry::layered_cubemap;
  const bool is_line = geometry == Geometry::one_d || geometry == Geometry::layered_1d;
  const bool is_plane = geometry == Geometry::two_d || geometry == Geometry::layered_2d;
  const size_t dimensions = is_line ? 1 : is_plane ? 2 : 3;
  const ptx::Operand& address = decoder.operand(n);
  if (address.form != ptx::Operand::Form::address || address.items.size() != 2) return false;
  const ptx::Operand& last = address.items[1];
  std::vector<ptx::Operand> numbers = last.form == ptx::Operand::Form::group ? last.items : std::vector{last};
  const ptx::Operand zero{ptx::Operand::Form::integer};
  if (!has_layer) numbers.insert(numbers.begin(), zero);
  if (numbers.size() <= dimensions) return false;
  numbers.resize(1 + dimensions);  // Three coordinates are padded to four.
  numbers.resize(after_coordinates - layer_input, zero);
  decoder.read(decoder.builder.slot_of(address.items[0], "u64"));
  for (const ptx::Operand& number : numbers) decoder.read(decoder.builder.slot_of(number, "f32"));
  return true;
}

TextureFault texture_fault(const Step& step, int lane, TextureFault::Reason reason,
                           const TextureObject& object) {
  return {reason, Actor::in(step.place(), lane), object.is_surface, step.in(handle_input).bits[lane],
          &object};
}

const TextureObject& texture_object(const Step& step, int lane, bool is_surface,
                                    std::optional<Geometry> geometry) {
  using Reason = TextureFault::Reason;
  const auto& objects = step.executor.device_state().textures;
  const uint64_t handle = step.in(handle_input).bits[lane];
  const auto found = objects.find(handle);
  const TextureObject* object = found != objects.end() ? &found->second : nullptr;
  if (object == nullptr || object->is_surface != is_surface)
    fail_on_texture(step,
                    {Reason::unknown_object, Actor::in(step.place(), lane), is_surface, handle, object});
  if (object->is_destroyed) {
    if (step.executor.launch.work.number > object->queued_before)
      fail_on_texture(step, texture_fault(step, lane, Reason::destroyed, *object));
    step.executor.device().announce(&Observer::on_texture_fault,
                                    texture_fault(step, lane, Reason::destroyed_early, *object));
  }
  if (geometry && !fits_geometry(*geometry, object->levels[0].geometry, is_surface)) {
    TextureFault fault = texture_fault(step, lane, Reason::wrong_geometry, *object);
    fault.geometry = *geometry;
    fail_on_texture(step, fault);
  }
  return *object;
}

void TexelAccesses::add(const Step& step, int lane, const TextureObject& object, int level, size_t offset,
                        size_t width) {
  const uint64_t start = object.levels[level].address;
  Region* region = step.executor.region_near(start, step.block, step.warp);
  if (region != nullptr && region->is_freed) {
    TextureFault fault = texture_fault(step, lane, TextureFault::Reason::freed, object);
    fault.region = region;
    fail_on_texture(step, fault);
  }
  // The size of a texture on linear or pitched memory is whatever the program has claimed.
  const uint64_t place = region != nullptr ? start + offset - region->address : 0;
  if (region == nullptr || place < region->label.begin || place >= region->label.end ||
      width > region->label.end - place) {
    step.executor.device().announce(
        &Observer::on_bad_access,
        BadAccess{region != nullptr ? BadAccess::Reason::outside : BadAccess::Reason::unmapped,
                  Actor::in(step.place(), lane), Action::load, start + offset, width, region});
    throw KernelFault{KernelFault::Kind::illegal_address};
  }
  lanes |= lane_bit(lane);
  regions[lane] = region;
  offsets[lane] = place;
  widths[lane] = static_cast<uint8_t>(width);
}

void TexelAccesses::announce(const Step& step, Action action, bool continues) const {
  for (LaneMask remaining = lanes; remaining != 0; continues = true) {
    const int first = first_lane(remaining);
    const LaneMask alike = lanes_where([&](int lane) {
      return has_lane(remaining, lane) && regions[lane] == regions[first] && widths[lane] == widths[first];
    });
    remaining &= ~alike;
    PerLane<uint64_t> places;
    for (int lane = 0; lane < warp_size; ++lane) places[lane] = offsets[has_lane(alike, lane) ? lane : first];
    const Access access{.place = step.place(),
                        .action = action,
                        .ordering = {.is_read_only = action == Action::load},
                        .region = *regions[first],
                        .offsets = places,
                        .lanes = alike,
                        .width = widths[first],
                        .continues = continues};
    ++step.executor.device_accesses;
    for (Observer* observer : step.executor.listening_to(Detail::device_memory)) observer->on_access(access);
  }
}

}  // namespace warpschool::sim
