/// @file
/// The little of the driver API that a program on the runtime needs: it has no other way to make a tensor
/// map.
#include <cuda.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "sim/host/runtime.hpp"
#include "sim/host/tensor_maps.hpp"

namespace warpschool::sim {
namespace {

/// The version of CUDA that brought tensor maps.
constexpr unsigned first_with_tensor_maps = 12000;

struct DriverError {
  CUresult code;
  const char* name;
  const char* description;
};

/// Those that driver_call() can return. Each has the number of the runtime's error of the same meaning.
constexpr DriverError driver_errors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
    {CUDA_ERROR_INVALID_VALUE, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {CUDA_ERROR_NOT_PERMITTED, "CUDA_ERROR_NOT_PERMITTED", "operation not permitted"},
    {CUDA_ERROR_NOT_SUPPORTED, "CUDA_ERROR_NOT_SUPPORTED", "operation not supported"},
};

CUresult describe_driver_error(CUresult code, const char* DriverError::*part, const char** text) {
  if (text == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const auto* found = std::ranges::find(driver_errors, code, &DriverError::code);
  *text = found != std::end(driver_errors) ? found->*part : nullptr;
  return *text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// As api(), but a failure has the driver's name, and cudaGetLastError() knows nothing of it.
CUresult driver_call(const char* name, const std::function<void(const Actor&)>& body) {
  const cudaError_t last = last_error();
  CUresult result = CUDA_SUCCESS;
  const cudaError_t refusal = inquiry(name, [&](const Actor& call) {
    try {
      body(call);
    } catch (const Failure& failure) {
      result = static_cast<CUresult>(failure.code);
      const char* error = nullptr;
      cuGetErrorName(result, &error);
      runtime().device.announce(&Observer::on_api_error,
                                ApiError{call, result, error, failure.explanation, false, false});
    }
  });
  last_error() = last;
  return refusal != cudaSuccess ? static_cast<CUresult>(refusal) : result;
}

/// Looks a driver function up, for the runtime or the driver, whose flags and statuses have the same numbers.
template <class Status>
void find_entry_point(const char* symbol, void** function, unsigned version, uint64_t flags, Status* status) {
  require(symbol != nullptr, "the name is null");
  require(version <= CUDART_VERSION, "it asks for a version of CUDA that is newer than the driver");
  require(flags <= cudaEnablePerThreadDefaultStream, "the flags are none of cudaGetDriverEntryPointFlags");
  const std::map<std::string_view, void*> functions = {
      {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(cuTensorMapEncodeTiled)},
      {"cuTensorMapEncodeIm2col", reinterpret_cast<void*>(cuTensorMapEncodeIm2col)},
      {"cuTensorMapReplaceAddress", reinterpret_cast<void*>(cuTensorMapReplaceAddress)},
      {"cuGetProcAddress", reinterpret_cast<void*>(cuGetProcAddress)},
      {"cuGetErrorName", reinterpret_cast<void*>(cuGetErrorName)},
      {"cuGetErrorString", reinterpret_cast<void*>(cuGetErrorString)},
      {"cuInit", reinterpret_cast<void*>(cuInit)},
  };
  const std::string_view name = symbol;
  const auto found = functions.find(name);
  const bool is_too_old = version < first_with_tensor_maps;
  auto result = cudaDriverEntryPointSuccess;
  if (name.starts_with("cuTensorMap") && is_too_old) {
    result = cudaDriverEntryPointVersionNotSufficent;
  } else if (!name.starts_with("cu") || std::isupper(static_cast<unsigned char>(symbol[2])) == 0) {
    result = cudaDriverEntryPointSymbolNotFound;
  } else if (found == functions.end() || (name == "cuGetProcAddress" && is_too_old)) {  // It had no status.
    throw Unsupported(fmt::format("the driver API (`{}`)", name));
  }
  give(function, result == cudaDriverEntryPointSuccess ? found->second : nullptr);
  if (status != nullptr) *status = static_cast<Status>(result);
}

}  // namespace

extern "C" {

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  return driver_call(__func__, [&](const Actor& call) {
    encode_tensor_map(map,
                      {number_of(type), rank, address, sizes, strides, box, steps, number_of(interleave),
                       number_of(swizzle), number_of(promotion), number_of(fill)},
                      spec(), call.line);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address) {
  return driver_call(__func__, [&](const Actor&) { replace_tensor_address(map, address); });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                 const cuuint64_t*, const int*, const int*, cuuint32_t, cuuint32_t,
                                 const cuuint32_t*, CUtensorMapInterleave, CUtensorMapSwizzle,
                                 CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  return driver_call(
      __func__, [](const Actor&) { throw Unsupported("TMA's im2col mode (`cuTensorMapEncodeIm2col`)"); });
}

CUresult cuInit(unsigned flags) {
  return driver_call(__func__, [&](const Actor&) { require(flags == 0, "the flags must be 0"); });
}

CUresult cuGetErrorName(CUresult error, const char** text) {
  return describe_driver_error(error, &DriverError::name, text);
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  return describe_driver_error(error, &DriverError::description, text);
}

CUresult cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  return driver_call("cuGetProcAddress",
                     [&](const Actor&) { find_entry_point(symbol, function, version, flags, status); });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return inquiry(__func__, [&](const Actor&) { find_entry_point(symbol, function, version, flags, status); });
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return inquiry(__func__,
                 [&](const Actor&) { find_entry_point(symbol, function, CUDART_VERSION, flags, status); });
}

}  // extern "C"

}  // namespace warpschool::sim
