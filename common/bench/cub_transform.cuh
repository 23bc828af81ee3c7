/// @file
/// CUB as a peer for any lesson that applies a function to each element.
#pragma once

#include <cub/version.cuh>
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

#include "bench/cccl_names.cuh"

namespace warpschool::bench {

/// Adds a peer for `output[i] = function(inputs[i]...)`, if there is cub::DeviceTransform: from CUDA 12.9 on.
template <typename Function, typename T, typename... Input>
void add_cub_transform(Work& work, Function function, int n, T* output, Input*... inputs) {
#if CUB_VERSION >= 200800
  const auto transform = [=] {
    CUDA_CHECK(cub::DeviceTransform::Transform(cuda::std::tuple<Input*...>(inputs...), output, n, function));
  };
  work.peers.push_back({cub_name(), transform});
#endif
}

}  // namespace warpschool::bench
