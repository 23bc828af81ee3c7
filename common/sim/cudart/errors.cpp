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
    {cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"},
    {cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type"},
    {cudaErrorInvalidNormSetting, "read as normalized float not supported for data type"},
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
    {cudaErrorIllegalState, "the operation cannot be performed in the present state"},
    {cudaErrorLaunchPendingCountExceeded,
     "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"},
    {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
    {cudaErrorStreamCaptureInvalidated, "operation failed due to a previous error during capture"},
    {cudaErrorStreamCaptureMerge, "operation would result in a merge of separate capture sequences"},
    {cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"},
    {cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"},
    {cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"},
    {cudaErrorStreamCaptureImplicit,
     "operation would make the legacy stream depend on a capturing blocking stream"},
    {cudaErrorCapturedEvent, "operation not permitted on an event last recorded in a capturing stream"},
    {cudaErrorStreamCaptureWrongThread,
     "attempt to terminate a thread-local capture sequence from another thread"},
    {cudaErrorGraphExecUpdateFailure,
     "the graph update was not performed because it included changes which violated constraints specific to "
     "instantiated graph update"},
};

/// The feature that a runtime function belongs to, by a part of its name.
constexpr std::pair<const char*, const char*> lacking_features[] = {
    {"Graphics", "graphics interoperation"},
    {"External", "external memory and semaphores"},
    {"Conditional", "conditional nodes in graphs"},
    {"UserObject", "user objects in graphs"},
    {"Peer", "several devices"},
    {"P2P", "several devices"},
    {"MultiDevice", "several devices"},
    {"Ipc", "memory that processes share"},
    {"Export", "memory that processes share"},
    {"Import", "memory that processes share"},
    {"Library", "code that is loaded at run time"},
    {"ResourceView", "textures with a resource view"},
    {"Sparse", "sparse arrays"},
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
    for (const auto& [part, feature] : lacking_features) {
      if (call.call.find(part) != std::string::npos)
        throw Unsupported(fmt::format("{} (`{}`)", feature, name));
    }
    throw Unsupported(fmt::format("`{}`", name));
  });
}
