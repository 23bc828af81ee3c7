/// @file
/// CUDA arrays. Each is a region of device memory whose address the program never learns.
#pragma once

#include "sim/device/textures.hpp"
#include "sim/host/runtime.hpp"

namespace warpschool::sim {

/// An array that the program has made, or one level of a mipmapped array.
struct CudaArray {
  Image image;                     ///< Where its texels lie.
  cudaChannelFormatDesc channels;  ///< As it was made.
  cudaExtent extent;               ///< Likewise: 0 for each dimension that it lacks.
  unsigned flags = 0;              ///< Likewise.
  bool is_level = false;           ///< Whether it belongs to a mipmapped array, and is freed with that.
};

/// The program's arrays.
Handles<cudaArray_t, CudaArray>& arrays();

/// Its mipmapped arrays, each with its levels.
Handles<cudaMipmappedArray_t, std::vector<cudaArray_t>>& mipmapped_arrays();

/// The array behind a handle.
/// @throws Failure if there is none.
inline const CudaArray& array_of(cudaArray_const_t handle) {
  return arrays()[const_cast<cudaArray_t>(handle)];
}

/// What a channel descriptor says.
/// @throws Failure if no GPU has such texels, and Unsupported if only the simulator lacks them.
TexelFormat format_of(const cudaChannelFormatDesc& channels);

/// Checks the shape of a new array, allocates it, and returns its handle.
/// @throws Failure, Unsupported
cudaArray_t allocate_array(const Actor& call, CudaArray wanted);

/// Waits for the device, and frees an array.
/// @throws Failure
void free_array(const Actor& call, cudaArray_t handle);

/// The same 3D copy with a pitched pointer in the place of each array, and all widths in bytes.
/// @throws Failure if it does not fit an array.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms wanted);

}  // namespace warpschool::sim
