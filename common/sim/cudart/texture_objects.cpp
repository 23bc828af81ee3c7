/// @file
/// Making, describing and destroying texture and surface objects.
#include <deque>

#include "sim/host/arrays.hpp"
#include "sim/host/handle_leaks.hpp"

namespace warpschool::sim {
namespace {

constexpr size_t most_buffer_texels = size_t{1} << 30;

/// What the host keeps of the objects, beside what kernels see in Device::textures.
struct ObjectTable {
  /// As a live object was made.
  struct Description {
    cudaResourceDesc resource;
    cudaTextureDesc texture;
  };

  std::map<uint64_t, Description> descriptions;
  std::deque<uint64_t> destroyed;  ///< Those that the device still remembers, oldest first.
  uint64_t last_handle = 0x7000;   ///< Handles are never used twice, and a small number is none by accident.
  HandleLeaks texture_leaks{"texture object", "cudaDestroyTextureObject"};
  HandleLeaks surface_leaks{"surface object", "cudaDestroySurfaceObject"};

  HandleLeaks& leaks(bool is_surface) { return is_surface ? surface_leaks : texture_leaks; }
};

ObjectTable& object_table() {
  static auto& table = *new ObjectTable;  // A program's own destructors may destroy objects at exit.
  return table;
}

/// As on a GPU, nothing checks yet that the memory is the device's, or is as long as the program says.
uint64_t texture_address(const void* pointer) {
  constexpr size_t alignment = 512;
  const auto address = reinterpret_cast<uint64_t>(pointer);
  require(address != 0, "the pointer to its memory is null");
  if (address % alignment != 0) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format(
            "its memory starts {} past a multiple of {}, the card's textureAlignment. Make the texture "
            "from the start of the allocation, and add the offset to each index",
            counted(address % alignment, "byte"), alignment)};
  }
  return address;
}

Image image_of_buffer(const cudaResourceDesc& resource) {
  const auto& [pointer, channels, bytes] = resource.res.linear;
  const TexelFormat format = format_of(channels);
  require(bytes / format.bytes() <= most_buffer_texels,
          "a texture on linear memory can have at most 2^30 texels");
  return {texture_address(pointer),
          format,
          Geometry::buffer,
          {static_cast<int>(bytes / format.bytes()), 1, 1},
          bytes};
}

Image image_of_rows(const cudaResourceDesc& resource) {
  constexpr size_t pitch_multiple = 32;
  const auto& [pointer, channels, width, height, pitch] = resource.res.pitch2D;
  const TexelFormat format = format_of(channels);
  if (pitch % pitch_multiple != 0) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format("the pitch of {} is no multiple of {}, the card's texturePitchAlignment. cudaMallocPitch "
                    "returns one that is",
                    counted(pitch, "byte"), pitch_multiple)};
  }
  require(
      width <= 131072 && height <= 65000 && pitch <= 2097120,
      "a texture on pitched memory can have at most 131072 by 65000 texels, and a pitch of 2097120 bytes");
  return {texture_address(pointer),
          format,
          Geometry::two_d,
          {std::max(static_cast<int>(width), 1), std::max(static_cast<int>(height), 1), 1},
          pitch};
}

std::vector<Image> levels_of(const cudaResourceDesc& resource) {
  require_among(resource.resType, 0, cudaResourceTypePitch2D, "resType is no cudaResourceType");
  if (resource.resType == cudaResourceTypeLinear) return {image_of_buffer(resource)};
  if (resource.resType == cudaResourceTypePitch2D) return {image_of_rows(resource)};
  if (resource.resType == cudaResourceTypeArray) return {array_of(resource.res.array.array).image};
  std::vector<Image> levels;
  for (cudaArray_t level : mipmapped_arrays()[resource.res.mipmap.mipmap])
    levels.push_back(array_of(level).image);
  return levels;
}

Sampler sampler_of(const cudaTextureDesc& wanted, const std::vector<Image>& levels) {
  const Image& image = levels[0];
  for (const cudaTextureAddressMode& mode : wanted.addressMode)
    require_among(mode, 0, cudaAddressModeBorder,
                  "an address mode is unknown. Was the cudaTextureDesc zeroed first?");
  require_among(wanted.filterMode, 0, cudaFilterModeLinear,
                "the filter mode is unknown. Was the cudaTextureDesc zeroed first?");
  Sampler sampler{.is_normalized = wanted.normalizedCoords != 0,
                  .is_linear = wanted.filterMode == cudaFilterModeLinear,
                  .reads_normalized = wanted.readMode == cudaReadModeNormalizedFloat,
                  .border = std::bit_cast<std::array<uint32_t, 4>>(wanted.borderColor),
                  .blends_levels = levels.size() > 1 && wanted.mipmapFilterMode == cudaFilterModeLinear,
                  .level_bias = wanted.mipmapLevelBias,
                  .lowest_level = wanted.minMipmapLevelClamp,
                  .highest_level = wanted.maxMipmapLevelClamp};
  for (size_t axis = 0; axis < sampler.modes.size(); ++axis)
    sampler.modes[axis] = static_cast<AddressMode>(wanted.addressMode[axis]);

  const bool is_real = image.format.kind == TexelFormat::Kind::real;
  const bool can_be_normalized = !is_real && image.format.channel_bytes < 4;
  if (sampler.is_linear && !is_real && !(sampler.reads_normalized && can_be_normalized)) {
    throw Failure{cudaErrorInvalidFilterSetting,
                  "linear filtering needs a texture that gives floats. Integers of 8 or 16 bits do so with "
                  "cudaReadModeNormalizedFloat"};
  }
  if (sampler.reads_normalized && !can_be_normalized)
    throw Failure{cudaErrorInvalidNormSetting,
                  "cudaReadModeNormalizedFloat is only for integers of 8 or 16 bits"};
  if (wanted.sRGB != 0 && image.format.channel_bytes == 1) throw Unsupported("sRGB textures");
  if (wanted.seamlessCubemap != 0 && image.geometry >= Geometry::cubemap)
    throw Unsupported("seamless cubemaps");
  if (sampler.blends_levels &&
      (image.geometry == Geometry::three_d || !(is_real || sampler.reads_normalized)))
    throw Unsupported("filtering between the levels of a mipmap that is 3D or gives integers");
  if (image.geometry == Geometry::buffer) sampler.is_linear = false;
  return sampler;
}

void add_object(const Actor& call, unsigned long long* result, TextureObject object,
                const ObjectTable::Description& description) {
  ObjectTable& table = object_table();
  const uint64_t handle = ++table.last_handle;
  object.created_at = call.line;
  table.descriptions[handle] = description;
  table.leaks(object.is_surface).add(handle, call.line, result);
  runtime().device.textures[handle] = std::move(object);
  *result = handle;
}

/// As on a GPU, this does not wait for the device, and it accepts any number.
cudaError_t destroy_object(const char* name, uint64_t handle) {
  return api(name, [&](const Actor& call) {
    constexpr size_t destroyed_objects_kept = 4096;
    ObjectTable& table = object_table();
    if (table.descriptions.erase(handle) == 0) return;
    TextureObject& object = runtime().device.textures.at(handle);
    object.is_destroyed = true;
    object.destroyed_at = call.line;
    object.queued_before = runtime().queue.order().last();
    table.leaks(object.is_surface).remove(handle);
    table.destroyed.push_back(handle);
    if (table.destroyed.size() <= destroyed_objects_kept) return;
    runtime().device.textures.erase(table.destroyed.front());
    table.destroyed.pop_front();
  });
}

const ObjectTable::Description& description_of_object(uint64_t handle) {
  const auto found = object_table().descriptions.find(handle);
  require(found != object_table().descriptions.end(), "the object was never created, or has been destroyed");
  return found->second;
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* wanted, const cudaResourceViewDesc* view) {
  return api(__func__, [&](const Actor& call) {
    require(texture != nullptr && resource != nullptr,
            "the pointer for its result, or to the resource, is null");
    if (wanted == nullptr)
      throw Failure{cudaErrorInvalidResourceHandle, "the pointer to the cudaTextureDesc is null"};
    if (view != nullptr) throw Unsupported("textures with a resource view");
    const std::vector<Image> levels = levels_of(*resource);
    add_object(call, texture, {levels, sampler_of(*wanted, levels)}, {*resource, *wanted});
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  return api(__func__, [&](const Actor& call) {
    require(surface != nullptr && resource != nullptr,
            "the pointer for its result, or to the resource, is null");
    require_among(resource->resType, cudaResourceTypeArray, cudaResourceTypeArray,
                  "a surface needs a CUDA array, and cudaResourceTypeArray");
    const CudaArray& array = array_of(resource->res.array.array);
    if ((array.flags & cudaArraySurfaceLoadStore) == 0) {
      Diagnostics& diagnostics = runtime().diagnostics;
      diagnostics.warn(
          {Kind::api_error,
           "a surface on an array that was not made for one",
           {{diagnostics.locate(call.line), "the array lacks the flag cudaArraySurfaceLoadStore"}},
           "Current GPUs let this pass, but CUDA asks for the flag. Pass it when the array is allocated."});
    }
    add_object(call, surface, {.levels = {array.image}, .is_surface = true}, {*resource});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_object(__func__, texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_object(__func__, surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  return api(__func__, [&](const Actor&) { give(resource, description_of_object(texture).resource); });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description, cudaTextureObject_t texture) {
  return api(__func__, [&](const Actor&) { give(description, description_of_object(texture).texture); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  return api(__func__, [&](const Actor&) { give(resource, description_of_object(surface).resource); });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels, const cudaChannelFormatDesc* /*channels*/,
                                                 int /*device*/) {
  return inquiry(__func__, [&](const Actor&) { give(texels, most_buffer_texels); });
}

}  // extern "C"

}  // namespace warpschool::sim
