/// @file
/// Checks, allocates and frees CUDA arrays. tests/differential has an H100's answers for each rule.
#include "sim/host/arrays.hpp"

#include <algorithm>

#include "sim/host/capture.hpp"

namespace warpschool::sim {
namespace {

/// @throws Failure
Geometry geometry_of(cudaExtent extent, unsigned flags) {
  constexpr size_t faces = 6;
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require(extent.width != 0, "the width is 0");
  if ((flags & cudaArrayCubemap) != 0) {
    require(extent.width == extent.height, "a cubemap's faces must be square");
    require(is_layered ? extent.depth != 0 && extent.depth % faces == 0 : extent.depth == faces,
            "a cubemap's depth must be 6, for each of its layers");
    return is_layered ? Geometry::layered_cubemap : Geometry::cubemap;
  }
  if (is_layered) {
    require(extent.depth != 0, "a layered array's depth counts its layers, and is 0");
    return extent.height == 0 ? Geometry::layered_1d : Geometry::layered_2d;
  }
  require(extent.height != 0 || extent.depth == 0, "only a layered array can have a depth and no height");
  return extent.depth != 0 ? Geometry::three_d : extent.height != 0 ? Geometry::two_d : Geometry::one_d;
}

/// The limits are the same on every simulated card.
cudaExtent largest_extent(Geometry geometry, const CudaArray& array) {
  const bool is_for_surface = (array.flags & cudaArraySurfaceLoadStore) != 0;
  const bool is_for_gather = (array.flags & cudaArrayTextureGather) != 0;
  switch (geometry) {
    case Geometry::one_d: return {is_for_surface || array.is_level ? 32768U : 131072U, 0, 0};
    case Geometry::two_d:
      return is_for_gather || array.is_level ? cudaExtent{32768, 32768, 0} : cudaExtent{131072, 65536, 0};
    case Geometry::three_d:
      return array.extent.depth > 16384 && !is_for_surface ? cudaExtent{8192, 8192, 32768}
                                                           : cudaExtent{16384, 16384, 16384};
    default: return {32768, 32768, 2048};
  }
}

/// Puts a pitched pointer in the place of one side's array, if it has one.
void replace_array(const char* side, cudaArray_t& handle, cudaPitchedPtr& pointer, cudaPos& corner,
                   cudaExtent texels) {
  if (handle == nullptr) return;
  const Image& image = array_of(handle).image;
  require(pointer.ptr == nullptr, "one side has both an array and a pointer");
  const auto fits = [&](size_t start, size_t length, size_t size) {
    return start <= size && length <= size - start;
  };
  if (!fits(corner.x, texels.width, image.size[0]) || !fits(corner.y, texels.height, image.size[1]) ||
      !fits(corner.z, texels.depth, image.size[2])) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format(
            "the {} array has {} by {} by {} texels, and the call asks for {} by {} by {} from ({}, {}, {}). "
            "With an array, the extent counts texels and not bytes",
            side, image.size[0], image.size[1], image.size[2], texels.width, texels.height, texels.depth,
            corner.x, corner.y, corner.z)};
  }
  pointer = {reinterpret_cast<void*>(image.address), image.pitch, image.pitch,
             static_cast<size_t>(image.size[1])};
  corner.x *= image.format.bytes();
  handle = nullptr;
}

}  // namespace

// Neither is ever destroyed, because a program's own destructors may free arrays at exit.
Handles<cudaArray_t, CudaArray>& arrays() {
  static auto& all = *new Handles<cudaArray_t, CudaArray>("CUDA array");
  return all;
}

Handles<cudaMipmappedArray_t, std::vector<cudaArray_t>>& mipmapped_arrays() {
  static auto& all = *new Handles<cudaMipmappedArray_t, std::vector<cudaArray_t>>("mipmapped array");
  return all;
}

TexelFormat format_of(const cudaChannelFormatDesc& channels) {
  const auto [x, y, z, w, kind] = channels;
  if (kind > cudaChannelFormatKindNone)
    throw Unsupported("normalized, planar and compressed kinds of channel");
  const uint32_t count = y == 0 ? 1 : z == 0 ? 2 : 4;
  const bool are_alike = y == (count > 1 ? x : 0) && z == (count > 2 ? x : 0) && w == z;
  const bool is_known = x == 16 || x == 32 || (x == 8 && kind != cudaChannelFormatKindFloat);
  if (!are_alike || !is_known || kind == cudaChannelFormatKindNone) {
    throw Failure{
        cudaErrorInvalidChannelDescriptor,
        fmt::format(
            "the channels have {}, {}, {} and {} bits. A texel has one, two or four channels of one size: "
            "integers of 8, 16 or 32 bits, or floats of 16 or 32. So there is no float3 and no double",
            x, y, z, w)};
  }
  return {static_cast<TexelFormat::Kind>(kind), static_cast<uint32_t>(x) / 8, count};
}

cudaArray_t allocate_array(const Actor& call, CudaArray wanted) {
  check_unsafe_call();
  if ((wanted.flags & (cudaArrayColorAttachment | cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    throw Unsupported("CUDA arrays that are sparse, mapped later or made for graphics");
  require(wanted.flags < 2 * cudaArrayTextureGather, "the flags are unknown");
  const cudaExtent extent = wanted.extent;
  Image& image = wanted.image;
  image.geometry = geometry_of(extent, wanted.flags);
  image.format = format_of(wanted.channels);
  require((wanted.flags & cudaArrayTextureGather) == 0 || image.geometry == Geometry::two_d,
          "only a 2D array can have cudaArrayTextureGather");
  const cudaExtent largest = largest_extent(image.geometry, wanted);
  if (extent.width > largest.width || extent.height > largest.height || extent.depth > largest.depth) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format("it asks for {} by {} by {} texels, and such an array can have {} by {} by {}",
                    extent.width, extent.height, extent.depth, largest.width, largest.height, largest.depth)};
  }
  image.size = {static_cast<int>(extent.width), std::max(static_cast<int>(extent.height), 1),
                std::max(static_cast<int>(extent.depth), 1)};
  image.pitch = extent.width * image.format.bytes();

  Label label{.allocated_at = call.line, .element_size = image.format.bytes(), .is_cuda_array = true};
  for (const size_t length : {extent.depth, extent.height, extent.width}) {
    if (length != 0) label.extents.push_back(length);
  }
  Device& device = runtime().device;
  const size_t bytes = image.pitch * image.size[1] * image.size[2];
  const Region* region = device.memory.allocate(label, bytes);
  if (region == nullptr) {
    throw Failure{cudaErrorMemoryAllocation,
                  fmt::format("it asks for {} bytes, and the simulated card has {} free", bytes,
                              device.memory.free_bytes())};
  }
  device.announce(&Observer::on_allocate, *region);
  image.address = region->address;
  return arrays().add(wanted);
}

void free_array(const Actor& call, cudaArray_t handle) {
  check_unsafe_call();
  const uint64_t address = arrays().remove(handle).image.address;
  runtime().queue.wait_for_all();
  Region* region = runtime().device.memory.find(address);
  if (region != nullptr && !region->is_freed)
    runtime().device.release(*region, call);  // cudaDeviceReset frees too.
}

cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms wanted) {
  if (wanted.srcArray == nullptr && wanted.dstArray == nullptr) return wanted;
  const auto texel_bytes = [](cudaArray_t one, cudaArray_t other) {
    return array_of(one != nullptr ? one : other).image.format.bytes();
  };
  const size_t bytes = texel_bytes(wanted.srcArray, wanted.dstArray);
  require(bytes == texel_bytes(wanted.dstArray, wanted.srcArray), "the two arrays' texels differ in size");
  require(wanted.srcArray == nullptr || wanted.kind != cudaMemcpyHostToDevice,
          "the source is an array, and the direction says that it is on the host");
  replace_array("source", wanted.srcArray, wanted.srcPtr, wanted.srcPos, wanted.extent);
  replace_array("destination", wanted.dstArray, wanted.dstPtr, wanted.dstPos, wanted.extent);
  wanted.extent.width *= bytes;
  require(
      wanted.extent.height <= 1 || std::min(wanted.srcPtr.pitch, wanted.dstPtr.pitch) >= wanted.extent.width,
      "the pointer's pitch is less than a row. It counts bytes, although the extent counts texels");
  return wanted;
}

}  // namespace warpschool::sim
