/// @file
/// Kernels that misuse a texture or a surface.
#include "sim/device/textures.hpp"

#include <set>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

/// The function that reads this shape of texture or surface.
std::string reader_of(Geometry geometry, bool is_surface) {
  constexpr const char* shapes[] = {"1Dfetch",   "1D",        "2D",      "3D",
                                    "1DLayered", "2DLayered", "Cubemap", "CubemapLayered"};
  const char* shape = shapes[static_cast<int>(geometry)];
  return is_surface ? fmt::format("surf{}read or surf{}write", shape, shape) : fmt::format("tex{}", shape);
}

const char* description_of(Geometry geometry) {
  constexpr const char* shapes[] = {
      "linear memory",         "a 1D array", "a 2D image",          "a 3D array", "an array of 1D layers",
      "an array of 2D layers", "a cubemap",  "an array of cubemaps"};
  return shapes[static_cast<int>(geometry)];
}

const char* noun_for_object(bool is_surface) { return is_surface ? "surface object" : "texture object"; }

class Textures : public Checker {
 public:
  using Checker::Checker;

  void on_texture_fault(const TextureFault& fault) override {
    using Reason = TextureFault::Reason;
    switch (fault.reason) {
      case Reason::unknown_object: return diagnostics.add(describe_unknown(fault));
      case Reason::destroyed: return diagnostics.add(describe_destroyed(fault));
      case Reason::freed: return diagnostics.add(describe_freed(fault));
      case Reason::wrong_geometry: return diagnostics.add(describe_geometry(fault));
      case Reason::outside: return diagnostics.add(describe_outside(fault));
      case Reason::misaligned: return diagnostics.add(describe_misaligned(fault));
      default: break;
    }
    if (!warned_.emplace(fault.actor.line, fault.reason).second) return;
    diagnostics.warn(fault.reason == Reason::wrong_type ? describe_type(fault)
                                                        : describe_destroyed_early(fault));
  }

 private:
  [[nodiscard]] report::Note use(const TextureFault& fault, const std::string& what) const {
    return note(fault.actor.line, who(fault.actor) + " " + what);
  }

  [[nodiscard]] report::Finding describe_unknown(const TextureFault& fault) const {
    const char* noun = noun_for_object(fault.is_surface);
    report::Finding finding{
        Kind::bad_pointer,
        fmt::format("use of a handle that is no {}", noun),
        {use(fault, fmt::format("uses {:#x} as one", fault.handle))},
        fmt::format("Did {} succeed, and was the kernel given the object that it made, by value? A "
                    "GPU may end the kernel, or use whichever object has that number.",
                    fault.is_surface ? "cudaCreateSurfaceObject" : "cudaCreateTextureObject")};
    if (fault.object != nullptr) {
      finding.notes.push_back(
          note(fault.object->created_at,
               fmt::format("that is the {} from here", noun_for_object(fault.object->is_surface))));
    }
    return finding;
  }

  [[nodiscard]] report::Finding describe_destroyed(const TextureFault& fault) const {
    return {
        Kind::bad_pointer,
        fmt::format("use of a destroyed {}", noun_for_object(fault.is_surface)),
        {use(fault, "uses it"), note(fault.object->destroyed_at, "it was destroyed here")},
        "On a GPU the old object often lingers, until a new one takes its number. Destroy it only after the "
        "last launch that uses it."};
  }

  [[nodiscard]] report::Finding describe_destroyed_early(const TextureFault& fault) const {
    return {
        Kind::bad_pointer,
        fmt::format("a {} is destroyed before its kernel has finished", noun_for_object(fault.is_surface)),
        {note(fault.object->destroyed_at, "this does not wait for the kernel"),
         use(fault, "uses the object")},
        "The old object lingers, but the next one that is made may take its place while the kernel runs. "
        "Wait "
        "for the kernel first."};
  }

  [[nodiscard]] report::Finding describe_freed(const TextureFault& fault) const {
    const char* noun = noun_for_object(fault.is_surface);
    return {Kind::bad_pointer,
            fmt::format("use of freed memory through a {}", noun),
            {use(fault, "uses the object"),
             note(fault.object->created_at, "it was made here, on " + name_of(fault.region->label)),
             note(fault.region->freed_at, "that was freed here")},
            fmt::format("A {} only describes memory, and holds no copy of it. Free the memory only after the "
                        "last launch that uses the object.",
                        noun)};
  }

  [[nodiscard]] report::Finding describe_geometry(const TextureFault& fault) const {
    const Geometry actual = fault.object->levels[0].geometry;
    return {Kind::bad_pointer,
            fmt::format("a {} is used with the wrong shape", noun_for_object(fault.is_surface)),
            {use(fault, "calls " + reader_of(fault.geometry, fault.is_surface)),
             note(fault.object->created_at,
                  fmt::format("the object is made here, on {}", description_of(actual)))},
            fmt::format(
                "The result is undefined. This object needs {}. An array's shape comes of its flags, and of "
                "which of its height and depth are 0.",
                reader_of(actual, fault.is_surface))};
  }

  [[nodiscard]] report::Finding describe_type(const TextureFault& fault) const {
    const bool gives_floats = fault.object->sampler.reads_normalized ||
                              fault.object->levels[0].format.kind == TexelFormat::Kind::real;
    return {Kind::api_error,
            "a texture is read as the wrong type",
            {use(fault, gives_floats ? "asks for integers" : "asks for floats"),
             note(fault.object->created_at,
                  gives_floats ? "this texture gives floats" : "this texture gives integers")},
            "A GPU converts nothing, and hands over the bits as they are. Name the texture's own type in the "
            "fetch. "
            "Integers come back as floats only with cudaReadModeNormalizedFloat."};
  }

  [[nodiscard]] report::Finding describe_outside(const TextureFault& fault) const {
    const Image& image = fault.object->levels[0];
    const bool has_rows = image.geometry != Geometry::one_d && image.geometry != Geometry::layered_1d;
    std::string at = fmt::format("x = {}", fault.at[0]);
    std::string size = fmt::format("x < {}", image.size[0] * image.format.bytes());
    const auto add_axis = [&](const char* name, int axis) {
      at += fmt::format(", {} = {}", name, fault.at[axis]);
      size += fmt::format(", {} < {}", name, image.size[axis]);
    };
    if (has_rows) add_axis("y", 1);
    if (image.geometry >= Geometry::three_d) add_axis(image.geometry == Geometry::three_d ? "z" : "layer", 2);
    return {
        Kind::out_of_bounds,
        fmt::format("{} outside a surface", fault.action == Action::load ? "read" : "write"),
        {use(fault, fmt::format("{} {} at {}, but the surface has only {}", verb_for(fault.action),
                                counted(fault.width, "byte"), at, size))},
        "With cudaBoundaryModeTrap, which is the default, a GPU ends the kernel. x counts bytes, and the "
        "other "
        "coordinates count rows and slices. Check the coordinates first, or pass cudaBoundaryModeClamp or "
        "cudaBoundaryModeZero."};
  }

  [[nodiscard]] report::Finding describe_misaligned(const TextureFault& fault) const {
    return {
        Kind::misaligned,
        fmt::format("misaligned {}-byte access to a surface", fault.width),
        {use(fault, fmt::format("{} {} bytes at x = {}", verb_for(fault.action), fault.width, fault.at[0]))},
        fmt::format("A surface's x counts bytes, not texels, and a GPU ends the kernel unless it is a "
                    "multiple of the "
                    "access's size. Pass x * {}.",
                    fault.width)};
  }

  std::set<std::pair<LineId, TextureFault::Reason>> warned_;
};

const RegisterChecker<Textures> texture_checker;

}  // namespace
}  // namespace warpschool::sim
