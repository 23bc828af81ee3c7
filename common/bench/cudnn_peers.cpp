/// @file
/// The calls of cuDNN.
#include "bench/peers.hpp"

#ifdef WARPSCHOOL_HAS_CUDNN
#include <cudnn.h>

#include <memory>
#include <stdexcept>

namespace warpschool::bench {
namespace {

void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw std::runtime_error(cudnnGetErrorString(status));
}

/// Made in the first call, which is not timed.
cudnnHandle_t handle() {
  static cudnnHandle_t kept = nullptr;
  if (kept == nullptr) check(cudnnCreate(&kept));
  return kept;
}

}  // namespace

void add_cudnn_column_softmax(Work& work, const double* input, double* output, int rows, int cols) {
  cudnnTensorDescriptor_t created = nullptr;
  check(cudnnCreateTensorDescriptor(&created));
  const std::shared_ptr<cudnnTensorStruct> image(created, cudnnDestroyTensorDescriptor);

  const auto softmax = [=] {
    // To cuDNN the matrix is one image, with a channel for each row and a pixel for each column.
    check(cudnnSetTensor4dDescriptor(image.get(), CUDNN_TENSOR_NCHW, CUDNN_DATA_DOUBLE, 1, rows, cols, 1));
    const double one = 1;
    const double zero = 0;
    check(cudnnSoftmaxForward(handle(), CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL, &one, image.get(),
                              input, &zero, image.get(), output));
  };
  work.peers.push_back({versioned("cuDNN", CUDNN_MAJOR, CUDNN_MINOR), softmax});
}

}  // namespace warpschool::bench
#else
void warpschool::bench::add_cudnn_column_softmax(Work&, const double*, double*, int, int) {}
#endif
