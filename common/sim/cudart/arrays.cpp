/// @file
/// Making, describing and freeing CUDA arrays.
#include "sim/host/arrays.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

CudaArray array_wanted(const cudaChannelFormatDesc* channels, cudaExtent extent, unsigned flags) {
  require(channels != nullptr, "the channel descriptor is null");
  return {.channels = *channels, .extent = extent, .flags = flags};
}

cudaError_t make_array(const char* name, cudaArray_t* array, const cudaChannelFormatDesc* channels,
                       cudaExtent extent, unsigned flags) {
  return api(name, [&](const Actor& call) {
    give(array, nullptr);
    *array = allocate_array(call, array_wanted(channels, extent, flags));
  });
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, size_t width,
                            size_t height, unsigned flags) {
  return make_array(__func__, array, channels, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* channels, cudaExtent extent,
                              unsigned flags) {
  return make_array(__func__, array, channels, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api(__func__, [&](const Actor& call) {
    if (array != nullptr && !array_of(array).is_level) free_array(call, array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* channels, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api(__func__, [&](const Actor&) {
    const CudaArray& known = array_of(array);
    if (channels != nullptr) *channels = known.channels;
    if (extent != nullptr) *extent = known.extent;
    if (flags != nullptr) *flags = known.flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* channels, cudaArray_const_t array) {
  return api(__func__, [&](const Actor&) { give(channels, array_of(array).channels); });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* channels,
                                     cudaExtent extent, unsigned level_count, unsigned flags) {
  return api(__func__, [&](const Actor& call) {
    give(mipmap, nullptr);
    CudaArray level = array_wanted(channels, extent, flags);
    level.is_level = true;
    std::vector<cudaArray_t> levels;
    // Each level is half as long as the last in every direction, until one texel is left. Layers stay.
    for (bool can_shrink = true; can_shrink && levels.size() < std::max(level_count, 1U);) {
      levels.push_back(allocate_array(call, level));
      can_shrink = false;
      for (size_t* length : {&level.extent.width, &level.extent.height, &level.extent.depth}) {
        if (*length <= 1 ||
            (length == &level.extent.depth && (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0))
          continue;
        *length /= 2;
        can_shrink = true;
      }
    }
    *mipmap = mipmapped_arrays().add(levels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return api(__func__, [&](const Actor&) {
    const std::vector<cudaArray_t>& levels = mipmapped_arrays()[const_cast<cudaMipmappedArray_t>(mipmap)];
    require(level < levels.size(), "the array has no such level");
    give(array, levels[level]);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return api(__func__, [&](const Actor& call) {
    if (mipmap == nullptr) return;
    for (cudaArray_t level : mipmapped_arrays().remove(mipmap)) free_array(call, level);
  });
}

}  // extern "C"

}  // namespace warpschool::sim
