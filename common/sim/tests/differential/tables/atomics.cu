/// @file
/// Atomics in global and shared memory: what they leave there, and what they return.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "operations.cuh"

__device__ uint64_t global_cells[differential::case_count];

/// Runs an atomic on `cell`, which holds `a` before it.
#define ATOMIC_IN(space, address, ...)         \
  do {                                         \
    T* cell = reinterpret_cast<T*>(address);   \
    *cell = a;                                 \
    const T old = __VA_ARGS__;                 \
    write(sheet, space #__VA_ARGS__, *cell);   \
    returns_old &= bits_of(old) == bits_of(a); \
  } while (false)

#define ATOMIC(...)                                             \
  ATOMIC_IN("global ", &global_cells[own_case()], __VA_ARGS__); \
  ATOMIC_IN("shared ", &shared_cells[threadIdx.x], __VA_ARGS__)

/// Each thread has cells of its own, so that no result depends on the order of threads.
template <class T>
__global__ void alone(Sheet sheet) {
  __shared__ uint64_t shared_cells[differential::side];
  const auto [a, b, c] = operands<T>(sheet);
  bool returns_old = true;
  if constexpr (requires(T * cell, T x) { atomicAdd(cell, x); }) {
    ATOMIC(atomicAdd(cell, b));
  }
  if constexpr (requires(T * cell, T x) { atomicExch(cell, x); }) {
    ATOMIC(atomicExch(cell, b));
  }
  if constexpr (requires(T * cell, T x) { atomicCAS(cell, x, x); }) {
    ATOMIC(atomicCAS(cell, b, c));
  }
  if constexpr (std::is_integral_v<T> && sizeof(T) >= sizeof(int)) {
    ATOMIC(atomicMin(cell, b));
    ATOMIC(atomicMax(cell, b));
    ATOMIC(atomicAnd(cell, b));
    ATOMIC(atomicOr(cell, b));
    ATOMIC(atomicXor(cell, b));
  }
  if constexpr (std::is_same_v<T, unsigned>) {
    ATOMIC(atomicSub(cell, b));
    ATOMIC(atomicInc(cell, b));
    ATOMIC(atomicDec(cell, b));
    ATOMIC(atomicAdd_block(cell, b));
    ATOMIC(atomicMax_system(cell, b));
  }
  EXACT(returns_old);
}

/// A whole block updates the same cells, with operations whose order does not matter.
__global__ void together(Sheet sheet) {
  __shared__ unsigned sum, largest, count;
  __shared__ float whole_numbers;
  const unsigned c = operands<unsigned>(sheet).c;
  if (threadIdx.x == 0) whole_numbers = sum = largest = count = 0;
  __syncthreads();  // The cells are zero before anybody adds to them.
  atomicAdd(&sum, c);
  atomicMax(&largest, c % 1000);
  atomicInc(&count, 9);
  atomicAdd(&whole_numbers, c % 1000);
  __syncthreads();  // Everybody has added before anybody reads.
  EXACT(sum);
  EXACT(largest);
  EXACT(count);
  EXACT(whole_numbers);
}

int main() {
  RUN(alone<unsigned short>, int32);
  RUN(alone<int>, int32);
  RUN(alone<unsigned>, int32);
  RUN(alone<long long>, int64);
  RUN(alone<unsigned long long>, int64);
  RUN(alone<float>, float32);
  RUN(alone<double>, float64);
  RUN(alone<half>, half);
  RUN(alone<half2>, half);
  RUN(alone<nv_bfloat162>, bfloat16);
  RUN(together, int32);
}
