/// @file
/// Several values of one column, in one thread's registers. Step 2 brings it in, and the later steps keep it.
#pragma once

#include <cfloat>
#include <cmath>

/// exp(x) for any x from minus infinity to 0. Results too small for a normal double become 0.
///
/// The library's exp branches to deal with overflow, and the compiler does not move instructions across a
/// branch. So a row of calls runs one after another, each instruction waiting for the last. This has no
/// branch, and a row of calls is interleaved.
__device__ inline double exp_of_negative(double x) {
  // Write x as n ln 2 + r, with n whole and r small. Adding `shifter` pushes the fraction out of a double,
  // which rounds to n and leaves it in the lowest bits. ln 2 comes in two parts, to keep r accurate.
  constexpr double shifter = 0x1.8p52;
  const double shifted = fma(x, 1.4426950408889634, shifter);
  const double n = shifted - shifter;
  const double r = fma(n, -2.3190468138462996e-17, fma(n, -0.6931471805599453, x));

  // exp(r) by Taylor's series. As |r| < 0.35, the first term that is left out is below 2e-16.
  double factorial = 479001600;  // 12!
  double series = 1 / factorial;
#pragma unroll
  for (int k = 12; k > 0; --k) {
    factorial /= k;  // The compiler does both divisions.
    series = fma(series, r, 1 / factorial);
  }

  // 2 to the n is a double with n + 1023 in its exponent field.
  const double power = __hiloint2double((__double2loint(shifted) + 1023U) << 20, 0);
  return x < -708.4 ? 0.0 : series * power;
}

/// The larger of two values. It is shorter than fmax, which must allow for NaN.
__device__ inline double larger(double a, double b) { return a > b ? a : b; }

/// All that softmax needs to know about a piece of a column.
struct alignas(16) Summary {
  double largest;  ///< Its largest value.
  double sum;      ///< The sum of exp(x - largest) over its values.

  /// The summary of no values. With minus infinity here, joining two of them would give NaN.
  __device__ static Summary empty() { return {-DBL_MAX, 0.0}; }

  /// What the sum would be, were it taken relative to a value at least as large.
  [[nodiscard]] __device__ double sum_against(double value) const {
    return sum * exp_of_negative(largest - value);
  }
};

/// Which elements of a matrix a thread takes: some of one column, evenly spaced.
struct Walk {
  unsigned first;   ///< The index of the first.
  unsigned stride;  ///< From one to the next.
  int count;        ///< How many there are. If none, the other two mean nothing.
};

/// Up to `Size` values. Every loop is unrolled, so that they stay in registers.
template <int Size>
class Batch {
 public:
  /// Makes a batch to assign to later.
  Batch() = default;

  /// Starts all the loads. Spare places get minus infinity, which changes neither a maximum nor a sum.
  __device__ Batch(const double* matrix, Walk walk) : walk_(walk) {
#pragma unroll
    for (int k = 0; k < Size; ++k) values_[k] = k < walk.count ? matrix[index(k)] : -HUGE_VAL;
  }

  /// The largest of the values and one more.
  [[nodiscard]] __device__ double largest_with(double largest) const {
#pragma unroll
    for (const double x : values_) largest = larger(largest, x);
    return largest;
  }

  /// Replaces each x by exp(x - largest), and returns their sum.
  __device__ double exponentiate(double largest) {
    double sum = 0.0;
#pragma unroll
    for (double& x : values_) {
      x = exp_of_negative(x - largest);
      sum += x;
    }
    return sum;
  }

  /// Exponentiates against the largest value of the batch, and returns the batch's summary.
  __device__ Summary summarise() {
    const double largest = largest_with(-DBL_MAX);
    return {largest, exponentiate(largest)};
  }

  /// Returns the summary of this batch and some earlier values together.
  __device__ Summary summarise_after(Summary earlier) {
    const double largest = largest_with(earlier.largest);
    return {largest, earlier.sum_against(largest) + exponentiate(largest)};
  }

  /// Stores each value, times `scale`, at the place that it came from.
  __device__ void store(double* matrix, double scale) const {
#pragma unroll
    for (int k = 0; k < Size; ++k) {
      if (k < walk_.count) matrix[index(k)] = values_[k] * scale;
    }
  }

 private:
  [[nodiscard]] __device__ size_t index(int k) const { return walk_.first + size_t{walk_.stride} * k; }

  Walk walk_;
  double values_[Size];
};
