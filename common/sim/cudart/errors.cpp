/// @file
/// Fetching and naming errors.
#include <utility>

#include "sim/host/runtime.hpp"

namespace warpschool::sim {
namespace {

struct ErrorText {
  int code;
  const char* text;
};

/// As the real runtime words the errors that the simulator can return, since programs print them.
constexpr ErrorText descriptions[] = {
    {cudaSuccess, "no error"},
    {cudaErrorInvalidValue, "invalid argument"},
    {cudaErrorMemoryAllocation, "out of memory"},
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable"},
    {cudaErrorInvalidDevice, "invalid device ordinal"},
    {cudaErrorInvalidResourceHandle, "invalid resource handle"},
    {cudaErrorNotReady, "device not ready"},
    {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
    {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
    {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
    {cudaErrorAssert, "device-side assert triggered"},
    {cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"},
    {cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region"},
    {cudaErrorMisalignedAddress, "misaligned address"},
    {cudaErrorLaunchFailure, "unspecified launch failure"},
    {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
    {cudaErrorNotPermitted, "operation not permitted"},
    {cudaErrorNotSupported, "operation not supported"},
};

cudaError_t noticed(cudaError_t error) {
  const std::lock_guard lock(runtime_lock());
  if (error != cudaSuccess) runtime().device.announce(&Observer::on_error_noticed, error);
  return error;
}

}  // namespace

extern "C" {

cudaError_t cudaPeekAtLastError() { return noticed(last_error()); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error() = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return error_name(noticed(error)); }

const char* cudaGetErrorString(cudaError_t error) {
  noticed(error);
  for (const auto& [code, description] : descriptions) {
    if (code == error) return description;
  }
  return error_name(error);
}

}  // extern "C"

}  // namespace warpschool::sim

/// The body of each runtime function that the simulator lacks; from_headers.cmake generates those.
extern "C" int refuse_runtime_call(const char* name) {
  using namespace warpschool::sim;
  return api(name, [&](const Actor& call) {
    const bool is_texture =
        call.call.find("Texture") != std::string::npos || call.call.find("Array") != std::string::npos;
    throw Unsupported(is_texture ? fmt::format("textures (`{}`)", name) : fmt::format("`{}`", name));
  });
}
