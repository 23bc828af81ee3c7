/// @file
/// Handles and their settings, and how a call fails.
#include "sim/cublas/call.hpp"

#include "sim/host/handle_leaks.hpp"

namespace warpschool::sim::cublas {
namespace {

struct StatusText {
  cublasStatus_t status;
  const char* name;
  const char* description;
};

/// As the real library words them, since programs print them.
constexpr StatusText status_texts[] = {
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED",
     "the function failed to launch on the GPU"},
    {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED",
     "the requested functionality is not supported"},
    {CUBLAS_STATUS_LICENSE_ERROR, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
};

StatusText text_of(cublasStatus_t status) {
  for (const StatusText& text : status_texts) {
    if (text.status == status) return text;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

/// Checkers know an error by one number, and the runtime's have the positive ones.
int code_of(cublasStatus_t status) { return -static_cast<int>(status); }

StatusText noticed(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    inquiry("cublasGetStatusName",
            [&](const Actor&) { runtime().device.announce(&Observer::on_error_noticed, code_of(status)); });
  }
  return text_of(status);
}

struct Library {
  Handles<cublasHandle_t, Context> contexts{"cuBLAS handle"};
  HandleLeaks leaks{"cuBLAS handle", "cublasDestroy"};
};

/// It is never destroyed, because a program's own destructors may make calls at exit.
Library& library() {
  static auto* const instance = new Library;
  return *instance;
}

Context& context_of(cublasHandle_t handle) {
  try {
    return library().contexts[handle];
  } catch (const Failure& failure) {
    throw BadCall{CUBLAS_STATUS_NOT_INITIALIZED, failure.explanation};
  }
}

template <class T>
void hand_back(T* result, T value) {
  require_value(result != nullptr, "the pointer for its result is null");
  *result = value;
}

}  // namespace

cublasStatus_t library_call(const char* name, const std::function<void(const Actor&)>& body) {
  std::string spelling = name;
  if (const size_t at = spelling.find("_v2"); at != std::string::npos) spelling.erase(at, 3);
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  const cudaError_t error = api(spelling.c_str(), [&](const Actor& call) {
    try {
      body(call);
    } catch (const BadCall& bad) {
      status = bad.status;
      if (runtime().has_refused) return;
      runtime().device.announce(&Observer::on_api_error, ApiError{call, code_of(status), text_of(status).name,
                                                                  bad.explanation, false, false});
    }
  });
  if (error == cudaSuccess) return status;
  return error == cudaErrorNotSupported ? CUBLAS_STATUS_NOT_SUPPORTED : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t library_call(const char* name, cublasHandle_t handle,
                            const std::function<void(const Actor&, Context&)>& body) {
  return library_call(name, [&](const Actor& call) { body(call, context_of(handle)); });
}

Work work_in(const Context& context, const Actor& call) {
  try {
    return work_for(call, context.stream);
  } catch (const Failure& failure) {
    throw BadCall{CUBLAS_STATUS_EXECUTION_FAILED,
                  "its handle has a stream from cublasSetStream, and " + failure.explanation};
  }
}

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return library_call(__func__, [&](const Actor& call) {
    hand_back<cublasHandle_t>(handle, nullptr);
    *handle = library().contexts.add({});
    library().leaks.add(reinterpret_cast<uint64_t>(*handle), call.line, handle);
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return library_call(__func__, handle, [&](const Actor&, Context&) {
    check_unsafe_call();
    library().contexts.remove(handle);
    library().leaks.remove(reinterpret_cast<uint64_t>(handle));
    runtime().queue.wait_for_all();
  });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return library_call(__func__, handle, [&](const Actor&, Context& context) { context.stream = stream; });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return library_call(__func__, handle,
                      [&](const Actor&, Context& context) { hand_back(stream, context.stream); });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return library_call(__func__, handle, [&](const Actor&, Context& context) {
    require_value(
        number_of(mode) == CUBLAS_POINTER_MODE_HOST || number_of(mode) == CUBLAS_POINTER_MODE_DEVICE,
        "the mode is no cublasPointerMode_t");
    context.pointer_mode = mode;
  });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return library_call(__func__, handle,
                      [&](const Actor&, Context& context) { hand_back(mode, context.pointer_mode); });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return library_call(__func__, handle, [&](const Actor&, Context& context) {
    const int choice = number_of(mode) & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    require_value(choice >= 0 && choice < CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION,
                  "the mode is no cublasMath_t");
    context.math_mode = mode;
  });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return library_call(__func__, handle,
                      [&](const Actor&, Context& context) { hand_back(mode, context.math_mode); });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return library_call(__func__, [&](const Actor&) { hand_back(version, CUBLAS_VERSION); });
}

const char* cublasGetStatusName(cublasStatus_t status) { return noticed(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return noticed(status).description; }

/// The body of each function that the stand-in lacks; CMakeLists.txt generates those.
int refuse_cublas_call(const char* name) {
  return library_call(name,
                      [](const Actor& call) { throw Unsupported(fmt::format("cuBLAS's `{}`", call.call)); });
}

}  // extern "C"

}  // namespace warpschool::sim::cublas
