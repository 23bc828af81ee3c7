/// @file
/// Recovers the special function unit's tables from a GPU's results, and prints them as sfu_tables.hpp.
///
/// The unit truncates, so each result confines its segment's quadratic to a short interval at one offset.
/// A least-squares fit through those intervals comes close to the coefficients, and the integers near it are
/// tried until one set lies in every interval.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "instructions.cuh"
#include "sim/instructions/sfu_interpolation.hpp"

using namespace warpschool::sim::sfu;

constexpr uint32_t fraction_count = 1 << fraction_bits;

/// The values that a quadratic may have at one fraction, as counts of `unit`. Both ends are included.
struct Interval {
  int64_t low;
  int64_t high;
};

/// An interval for each fraction.
using Intervals = std::vector<Interval>;

/// Replaces each value with the instruction's result for it.
template <class Instruction>
__global__ void apply(Instruction instruction, float* values) {
  float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  value = __uint_as_float(instruction(__float_as_uint(value), 0));
}

/// The GPU's result for `argument(fraction)`, for every fraction.
template <class Instruction, class Argument>
std::vector<float> results(Instruction instruction, Argument argument) {
  std::vector<float> values(fraction_count);
  for (uint32_t i = 0; i < fraction_count; ++i) values[i] = argument(i);
  const size_t bytes = fraction_count * sizeof(float);
  float* on_device = nullptr;
  check(cudaMalloc(&on_device, bytes));
  check(cudaMemcpy(on_device, values.data(), bytes, cudaMemcpyHostToDevice));
  apply<<<fraction_count / 256, 256>>>(instruction, on_device);
  check(cudaGetLastError());
  check(cudaMemcpy(values.data(), on_device, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(on_device));
  return values;
}

/// The arguments from 2^exponent up to twice that.
auto binade(int exponent) {
  return [=](uint32_t fraction) { return std::ldexp(fraction_count + fraction, exponent - fraction_bits); };
}

/// The angle in the first quadrant that the unit reduces to this fraction.
double angle(uint32_t fraction) {
  return (fraction + 0.5) / (4 * fraction_count) / (std::numbers::inv_pi_v<float> / 2);
}

/// The values that become this magnitude when they are cut to a multiple of `step`, and then to a float.
Interval truncated_to(float magnitude, double step = unit) {
  const double width = std::max<double>(std::nextafter(magnitude, INFINITY) - magnitude, step);
  return {std::llround(magnitude / unit), std::llround((magnitude + width) / unit) - 1};
}

/// The intervals of results that are `scale` times the table's values.
Intervals intervals_of(const std::vector<float>& values, float scale = 1) {
  Intervals intervals;
  for (const float value : values) intervals.push_back(truncated_to(value / scale));
  return intervals;
}

/// A logarithm shows most of its table's digits where it is near 0, so results on both sides of 1 are used.
Intervals logarithm_intervals(const std::vector<float>& below_one, const std::vector<float>& above_one) {
  constexpr double step = 0x1p-36;
  const int64_t largest = std::llround(1 / unit) - 1;
  Intervals intervals;
  for (uint32_t i = 0; i < fraction_count; ++i) {
    const Interval inverted = truncated_to(-below_one[i], step);
    // The logarithm of 1 itself does not come from the table.
    const Interval direct = i == 0 ? Interval{0, largest} : truncated_to(above_one[i], step);
    intervals.push_back(
        {std::max(direct.low, largest - inverted.high), std::min(direct.high, largest - inverted.low)});
  }
  return intervals;
}

/// The linear and quadratic coefficients that come nearest to the middles of one segment's intervals.
std::array<double, 2> least_squares(std::span<const Interval> intervals, int index_bits) {
  // Taking each mean away removes the constant from the problem, and leaves two normal equations.
  std::array<long double, 3> sums{};
  std::array<std::array<long double, 3>, 2> products{};
  for (uint32_t i = 0; i < intervals.size(); ++i) {
    const uint32_t offset = locate(i, index_bits).offset;
    const std::array<long double, 3> row{1.0L * offset, 1.0L * truncated_square(offset),
                                         (intervals[i].low + intervals[i].high) / 2.0L};
    for (int k = 0; k < 3; ++k) {
      sums[k] += row[k];
      for (int j = 0; j < 2; ++j) products[j][k] += row[j] * row[k];
    }
  }
  const auto covariance = [&](int j, int k) { return products[j][k] - sums[j] * sums[k] / intervals.size(); };
  const auto determinant = [&](int left, int right) {
    return static_cast<double>(covariance(0, left) * covariance(1, right) -
                               covariance(1, left) * covariance(0, right));
  };
  return {determinant(2, 1) / determinant(0, 1), determinant(0, 2) / determinant(0, 1)};
}

/// The segment with these coefficients and the least constant that puts it into every interval, if any does.
std::optional<Segment> with_constant(int linear, int quadratic, std::span<const Interval> intervals,
                                     int index_bits) {
  Interval constants{INT64_MIN, INT64_MAX};
  for (uint32_t i = 0; i < intervals.size(); ++i) {
    const int64_t rest = Segment{0, linear, quadratic}.at(locate(i, index_bits).offset);
    constants.low = std::max(constants.low, intervals[i].low - rest);
    constants.high = std::min(constants.high, intervals[i].high - rest);
    if (constants.low > constants.high) return std::nullopt;
  }
  return Segment{constants.low, linear, quadratic};
}

/// A segment that lies in every one of its intervals. The program ends if there is none.
Segment fit(std::span<const Interval> intervals, int index_bits) {
  const auto [linear, quadratic] = least_squares(intervals, index_bits);
  for (const int linear_change : {0, -1, 1}) {
    for (const int quadratic_change : {0, -1, 1, -2, 2, -3, 3, -4, 4}) {
      const auto segment = with_constant(std::lround(linear) + linear_change,
                                         std::lround(quadratic) + quadratic_change, intervals, index_bits);
      if (segment) return *segment;
    }
  }
  std::fputs("No quadratic gives this GPU's results. It does not interpolate as an H100 does.\n", stderr);
  std::exit(EXIT_FAILURE);
}

/// All 2^index_bits segments.
std::vector<Segment> fit_table(const Intervals& intervals, int index_bits = 6) {
  const uint32_t length = fraction_count >> index_bits;
  std::vector<Segment> table;
  for (uint32_t first = 0; first < fraction_count; first += length) {
    table.push_back(fit(std::span(intervals).subspan(first, length), index_bits));
  }
  return table;
}

/// Prints a table's definition, with three segments a line.
void print(const char* name, const char* comment, const std::vector<Segment>& table) {
  std::printf("\n/// %s\ninline constexpr std::array<Segment, %zu> %s_table{{", comment, table.size(), name);
  for (size_t i = 0; i < table.size(); ++i) {
    std::printf("%s{%ld, %d, %d},", i % 3 == 0 ? "\n    " : " ", table[i].constant, table[i].linear,
                table[i].quadratic);
  }
  std::puts("\n}};");
}

int main() {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, 0));
  std::printf(
      "/// @file\n/// The special function unit's tables, fitted to the results of an %s.\n"
      "/// Do not edit: tests/differential/sfu/measure.sh writes this file.\n#pragma once\n\n"
      "#include \"sim/instructions/sfu_interpolation.hpp\"\n\n"
      "// clang-format off\nnamespace warpschool::sim::sfu {\n",
      card.name);

  const auto rcp = PTX("rcp.approx.ftz.f32 d, a");
  print("reciprocal", "1 / x, from 1 to 2.", fit_table(intervals_of(results(rcp, binade(0))), 7));

  const auto rsqrt = PTX("rsqrt.approx.ftz.f32 d, a");
  Intervals from_one = intervals_of(results(rsqrt, binade(0)));
  from_one[0].low -= std::llround(0x1p-23 / unit);  // The result for 1 itself does not come from the table.
  print("even_reciprocal_root", "1 / sqrt(x), from 1 to 2.", fit_table(from_one));
  print("odd_reciprocal_root", "1 / sqrt(x), from 2 to 4.",
        fit_table(intervals_of(results(rsqrt, binade(1)))));

  const auto sqrt = PTX("sqrt.approx.ftz.f32 d, a");
  print("even_root", "sqrt(x), from 1 to 2.", fit_table(intervals_of(results(sqrt, binade(0)))));
  print("odd_root", "sqrt(x), from 2 to 4.", fit_table(intervals_of(results(sqrt, binade(1)))));

  // Only from 1 to 2 does every float have a fraction of its own.
  const auto ex2 = PTX("ex2.approx.ftz.f32 d, a");
  print("power_of_two", "2^x, from 0 to 1.", fit_table(intervals_of(results(ex2, binade(0)), 2)));

  const auto lg2 = PTX("lg2.approx.ftz.f32 d, a");
  const std::vector<float> below_one = results(lg2, binade(-1));
  print("logarithm", "log2(x), from 1 to 2.",
        fit_table(logarithm_intervals(below_one, results(lg2, binade(0)))));

  const auto sin = PTX("sin.approx.ftz.f32 d, a");
  print("sine", "sin(x), from 0 to pi / 2.", fit_table(intervals_of(results(sin, angle))));

  const auto tanh = PTX("tanh.approx.f32 d, a");
  std::vector<Segment> segments;
  int exponent = first_tanh_exponent;
  for (const int index_bits : tanh_index_bits) {
    const auto part = fit_table(intervals_of(results(tanh, binade(exponent++))), index_bits);
    segments.insert(segments.end(), part.begin(), part.end());
  }
  print("tanh", "tanh(x), from 2^-8 to 8, one binade after another.", segments);

  std::puts("\n}  // namespace warpschool::sim::sfu\n// clang-format on");
}
