/// @file
/// Matrices that are read and written four floats at a time. Step 3 brings it in, and later steps keep it.
///
/// A row begins at a multiple of 16 bytes only if the rows' length is a multiple of 4. So each function comes
/// in two forms, and `Aligned` chooses: one access of 16 bytes, or four of 4 with a guard for each.
#pragma once

#include "gpu/check.hpp"

/// A float4 whose parts have numbers in place of names.
struct alignas(16) Quad {
  float at[4];  ///< Neighbours in a row.
};

/// The arguments of solve().
struct Product {
  const float* a;  ///< The left factor: m by k.
  const float* b;  ///< The right factor: k by n.
  float* c;        ///< Room for the result: m by n.
  unsigned m;      ///< The rows of c.
  unsigned n;      ///< The columns of c.
  unsigned k;      ///< The products in each sum.

  /// Takes them as solve() does.
  Product(const float* a, const float* b, float* c, int m, int n, int k)
      : a(a), b(b), c(c), m(m), n(n), k(k) {}

  /// Whether every row of all three matrices is a whole number of quads.
  [[nodiscard]] bool is_aligned() const { return n % 4 == 0 && k % 4 == 0; }

  /// Queues the zeroing of c, for a kernel that adds to it.
  void clear() const { CUDA_CHECK(cudaMemsetAsync(c, 0, sizeof(float) * m * n)); }
};

/// Reads the quad that begins in `row` and `col`, a multiple of 4. What lies outside the matrix is zero.
template <bool Aligned>
__device__ Quad load_quad(const float* matrix, unsigned rows, unsigned cols, unsigned row, unsigned col) {
  Quad quad{};
  if constexpr (Aligned) {
    if (row < rows && col < cols) quad = *reinterpret_cast<const Quad*>(matrix + (row * cols + col));
  } else {
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      if (row < rows && col + i < cols) quad.at[i] = (matrix + (row * cols + col))[i];
    }
  }
  return quad;
}

/// Writes as much of a quad as lies inside c, from `row` and `col` on. With `adds`, it adds the values to
/// what is there, atomically.
template <bool Aligned>
__device__ void store_quad(const Product& product, unsigned row, unsigned col, Quad quad, bool adds) {
  if (row >= product.m || col >= product.n) return;
  float* first = product.c + (row * product.n + col);
  if constexpr (Aligned) {
    // A wide access takes four neighbouring registers. Adding zero makes a copy for it, which leaves the
    // compiler free to keep each sum in the register bank that suits the main loop.
    for (float& value : quad.at) value += 0.0f;
    if (!adds) {
      *reinterpret_cast<Quad*>(first) = quad;
      return;
    }
#if __CUDA_ARCH__ >= 900  // From the H100 on, one atomic can add four floats.
    atomicAdd(reinterpret_cast<float4*>(first), {quad.at[0], quad.at[1], quad.at[2], quad.at[3]});
    return;
#endif
  }
#pragma unroll
  for (unsigned i = 0; i < 4; ++i) {
    if (!Aligned && col + i >= product.n) return;
    if (adds) {
      atomicAdd(first + i, quad.at[i]);
    } else {
      first[i] = quad.at[i];
    }
  }
}
