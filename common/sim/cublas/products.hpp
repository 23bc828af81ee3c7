/// @file
/// Matrix products, C = alpha op(A) op(B) + beta C, single or in batches.
#pragma once

#include "sim/cublas/call.hpp"

namespace warpschool::sim::cublas {

/// One of A, B and C, as a call gives it.
struct GemmArgument {
  const void* start;     ///< The first matrix, or an array of pointers to all.
  cudaDataType type;     ///< Of its elements.
  int leading;           ///< The elements from one column's start to the next.
  long long stride = 0;  ///< The elements from one matrix of a batch to the next.
};

/// A call's arguments, in cuBLAS's order.
struct Gemm {
  cublasOperation_t a_operation;          ///< Whether A is transposed.
  cublasOperation_t b_operation;          ///< Whether B is.
  int m;                                  ///< The rows of op(A) and of C.
  int n;                                  ///< The columns of op(B) and of C.
  int k;                                  ///< The length of each sum.
  const void* alpha;                      ///< Scales the product.
  GemmArgument a;                         ///< The left factor.
  GemmArgument b;                         ///< The right factor.
  const void* beta;                       ///< Scales what C holds.
  GemmArgument c;                         ///< The result.
  int batch = 1;                          ///< How many products.
  bool has_pointer_arrays = false;        ///< Whether each matrix of the batch has a pointer of its own.
  cudaDataType scalar_type = CUDA_R_32F;  ///< Of alpha and beta.
};

/// Checks a call's arguments, and queues its work.
/// @throws BadCall
void queue_products(const Actor& call, const Context& context, const Gemm& gemm);

}  // namespace warpschool::sim::cublas
