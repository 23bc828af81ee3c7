/// @file
/// `tex`, `tld4` and `txq`: fetches from a texture, and questions about its size.
#include "sim/instructions/texture_access.hpp"
#include "sim/instructions/texture_filtering.hpp"
#include "sim/ptx/phrases.hpp"

namespace warpschool::sim {
namespace {

/// The choices of a fetch, packed into Instruction::variant.
struct FetchForm {
  Geometry geometry = Geometry::buffer;
  bool wants_floats = false;
  bool is_gather = false;
  uint8_t gathered_channel = 0;
};

constexpr size_t level_input = after_coordinates;

/// One instruction's fetch, for all its lanes.
class TextureFetch {
 public:
  explicit TextureFetch(Step& step)
      : step_(step), form_(std::bit_cast<FetchForm>(step.instruction->variant)) {}

  void run() {
    require_defined(step_, step_.in(handle_input), UndefinedUse::Use::address);
    const PerLane<uint64_t>& handles = step_.in(handle_input).bits;
    int checked = -1;
    for_each_lane(step_.lanes, [&](int lane) {
      if (checked < 0 || handles[lane] != handles[checked])
        textures_[lane] = &checked_texture(checked = lane);
      textures_[lane] = textures_[checked];
      find_taps(lane);
    });
    bool continues = false;
    for (const TexelAccesses& accesses : accesses_) {
      accesses.announce(step_, Action::load, continues);
      continues |= accesses.lanes != 0;
    }
    for_each_lane(step_.lanes, [&](int lane) {
      for (size_t n = 0; n < step_.instruction->outputs.size(); ++n) {
        Taint taint = coordinate_taints_[lane];
        step_.out(n).bits[lane] = form_.is_gather ? gather(lane, n, taint) : sample(lane, n, taint);
        step_.out(n).set_taint(lane, taint);
      }
    });
  }

 private:
  [[nodiscard]] const TextureObject& checked_texture(int lane) const {
    const TextureObject& texture = texture_object(step_, lane, false, form_.geometry);
    const bool gives_floats =
        texture.sampler.reads_normalized || texture.levels[0].format.kind == TexelFormat::Kind::real;
    if (gives_floats != form_.wants_floats) {
      step_.executor.device().announce(&Observer::on_texture_fault,
                                       texture_fault(step_, lane, TextureFault::Reason::wrong_type, texture));
    }
    return texture;
  }

  /// No coordinate can lead outside a texture, so an undefined one only makes the result undefined.
  void find_taps(int lane) {
    coordinate_taints_[lane] = defined;
    for (size_t input = layer_input; input < step_.instruction->inputs.size(); ++input) {
      if (!has_lane(step_.in(input).undefined, lane)) continue;
      coordinate_taints_[lane] = taint_in_use(step_, step_.in(input), lane) | computed;
      return;
    }
    const auto integer = [&](size_t input) { return from_bits<uint32_t>(step_.in(input).bits[lane]); };
    const auto real = [&](size_t input) { return from_bits<float>(step_.in(input).bits[lane]); };
    const TextureObject& texture = *textures_[lane];
    const TextureCoordinates coordinates{
        {real(x_input), real(x_input + 1), real(x_input + 2)},
        integer(layer_input),
        step_.instruction->inputs.size() > level_input ? std::optional(real(level_input)) : std::nullopt};
    const Taps& taps = taps_[lane] = form_.geometry == Geometry::buffer
                                         ? taps_of_index(texture.levels[0], integer(x_input))
                                     : form_.is_gather ? taps_of_gather(texture, coordinates)
                                                       : taps_of_sample(texture, coordinates);
    for (size_t i = 0; i < taps.size(); ++i) {
      if (taps[i].is_used && !taps[i].is_border)
        accesses_[i].add(step_, lane, texture, taps[i].level, taps[i].offset,
                         texture.levels[0].format.bytes());
    }
  }

  /// One channel of a used tap. If it is undefined, `taint` says so.
  uint32_t read_tap(int lane, size_t tap, size_t channel, Taint& taint) const {
    if (taps_[lane][tap].is_border) return border_value(*textures_[lane], channel);
    const size_t bytes = textures_[lane]->levels[0].format.channel_bytes;
    const Region& region = *accesses_[tap].regions[lane];
    const size_t offset = accesses_[tap].offsets[lane] + channel * bytes;
    if (taint == defined && !region.taints.is_defined(offset))
      taint = taint_of_load(step_, lane, region, offset, bytes);
    uint32_t stored = 0;
    std::memcpy(&stored, region.data + offset, bytes);
    return stored;
  }

  uint32_t sample(int lane, size_t channel, Taint& taint) const {
    const TextureObject& texture = *textures_[lane];
    const TexelFormat& format = texture.levels[0].format;
    const Taps& taps = taps_[lane];
    if (channel >= format.channels || !taps[0].is_used) return 0;
    if (!texture.sampler.is_linear && !texture.sampler.blends_levels)
      return widen_texel(texture, read_tap(lane, 0, channel, taint));
    TapValues values{};
    for (size_t tap = 0; tap < taps.size(); ++tap)
      values[tap] = taps[tap].is_used ? read_tap(lane, tap, channel, taint) : 0;
    if (taint != defined) taint |= computed;
    return blend_texels(format, taps, values);
  }

  uint32_t gather(int lane, size_t output, Taint& taint) const {
    constexpr std::array<size_t, taps_per_square> counterclockwise{2, 3, 1, 0};
    const TextureObject& texture = *textures_[lane];
    const TexelFormat& format = texture.levels[0].format;
    if (form_.gathered_channel >= format.channels || !taps_[lane][0].is_used) return 0;
    const uint32_t stored = read_tap(lane, counterclockwise[output], form_.gathered_channel, taint);
    if (!texture.sampler.reads_normalized) return widen_texel(texture, stored);
    return blend_texels(format, {Tap{.is_used = true, .weight = full_weight}}, {stored});
  }

  Step& step_;
  FetchForm form_;
  PerLane<const TextureObject*> textures_{};
  PerLane<Taint> coordinate_taints_{};
  PerLane<Taps> taps_;
  std::array<TexelAccesses, std::tuple_size_v<Taps>> accesses_;  ///< For each tap.
};

/// Gradients, offsets, depth comparisons, results in half and sparse textures stay refused.
Handler decode_fetch(Decoder& decoder, FetchForm form) {
  const std::optional<Geometry> geometry = take_geometry(decoder);
  const bool has_level = decoder.take("level");
  decoder.take("base");
  if (!geometry || !decoder.take("v4") || ptx::size_of_type(decoder.type()) != 4 ||
      decoder.operand_count() != (has_level ? 3 : 2))
    return nullptr;
  const bool has_index = decoder.type(1) != "f32";
  if ((has_index && geometry != Geometry::one_d) || (form.is_gather && geometry != Geometry::two_d))
    return nullptr;
  form.geometry = has_index ? Geometry::buffer : *geometry;
  form.wants_floats = decoder.type() == "f32";
  decoder.instruction.variant = std::bit_cast<uint32_t>(form);

  if (decoder.operand(0).items.size() != 4) return nullptr;
  decoder.write(0);
  if (!read_coordinates(decoder, 1, *geometry)) return nullptr;
  if (has_level) decoder.read(2);
  return [](Step& step) { TextureFetch(step).run(); };
}

Handler decode_tex(Decoder& decoder) { return decode_fetch(decoder, {}); }

Handler decode_tld4(Decoder& decoder) {
  const std::optional<uint32_t> channel = decoder.take_one_of({"r", "g", "b", "a"});
  return channel
             ? decode_fetch(decoder, {.is_gather = true, .gathered_channel = static_cast<uint8_t>(*channel)})
             : nullptr;
}

/// Instruction::variant is the axis, or 3 for the number of levels.
void query_texture(Step& step) {
  require_defined(step, step.in(handle_input), UndefinedUse::Use::address);
  for_each_lane(step.lanes, [&](int lane) {
    const std::vector<Image>& levels = texture_object(step, lane, false, std::nullopt).levels;
    const Image& image = levels[0];
    const std::array answers{image.size[0], image.geometry == Geometry::buffer ? 0 : image.size[1],
                             image.geometry < Geometry::three_d ? 0 : image.size[2],
                             static_cast<int>(levels.size())};
    step.out().bits[lane] = answers[step.instruction->variant];
  });
  step.out().undefined &= ~step.lanes;
}

Handler decode_txq(Decoder& decoder) {
  const std::optional<uint32_t> question =
      decoder.take_one_of({"width", "height", "depth", "num_mipmap_levels"});
  if (!question) return nullptr;
  decoder.instruction.variant = *question;
  decoder.write(0);
  decoder.read_address(1);
  return query_texture;
}

const Opcodes texture_opcodes = {{"tex", decode_tex}, {"tld4", decode_tld4}, {"txq", decode_txq}};

}  // namespace
}  // namespace warpschool::sim
