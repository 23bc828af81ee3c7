/// @file
/// Computes a tensor core's sums. A double holds each product exactly, so aligning one is a multiplication by
/// a power of two, and cutting it off is a conversion to int. Both become vector code over a row's columns.
#include "sim/instructions/tensor_core.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "sim/device/float_format.hpp"

namespace warpschool::sim {
namespace {

/// The columns of D that are computed side by side.
constexpr int strip_width = 8;

template <class T>
using Strip = std::array<T, strip_width>;

/// Less than any other, even with another exponent added.
constexpr int exponent_of_zero = -1000;

/// Reads the elements of one floating-point type.
class ElementReader {
 public:
  explicit constexpr ElementReader(Element element)
      : format_(std::array{formats::f16, formats::bf16, formats::tf32, formats::e4m3, formats::e5m2,
                           formats::f32}[static_cast<int>(element)]),
        ignored_bits_(element == Element::tf32 ? 13 : 0) {}

  [[nodiscard]] constexpr const FloatFormat& format() const { return format_; }
  [[nodiscard]] double value(uint64_t bits) const { return format_.value_of(bits >> ignored_bits_); }
  [[nodiscard]] bool is_special(uint64_t bits) const { return magnitude(bits) > format_.largest(); }

  /// The value, or zero for an infinity or a NaN.
  [[nodiscard]] double finite_value(uint64_t bits) const {
    const uint32_t finite = is_special(bits) ? 0 : magnitude(bits);
    const uint64_t sign = (bits >> ignored_bits_ >> (format_.exponent_bits + format_.fraction_bits)) << 63;
    return std::bit_cast<double>(std::bit_cast<uint64_t>(format_.finite_value(finite)) | sign);
  }

  /// The exponent as it is stored: a tensor core normalises neither a subnormal nor a product.
  [[nodiscard]] int exponent(uint64_t bits) const {
    const int stored = std::max(static_cast<int>(magnitude(bits) >> format_.fraction_bits), 1);
    return magnitude(bits) == 0 ? exponent_of_zero : stored - format_.bias();
  }

 private:
  [[nodiscard]] uint32_t magnitude(uint64_t bits) const {
    return static_cast<uint32_t>(bits) >> ignored_bits_ & format_.nan();
  }

  FloatFormat format_;
  int ignored_bits_;
};

/// Elements of A or B, taken apart.
struct Factors {
  std::vector<double> values;
  std::vector<int> exponents;
  bool has_special = false;

  void read(const ElementReader reader, std::span<const uint64_t> elements) {
    values.resize(elements.size());
    exponents.resize(elements.size());
    double* const value = values.data();
    int* const exponent = exponents.data();
    int specials = 0;
    for (size_t i = 0; i < elements.size(); ++i) {
      value[i] = reader.finite_value(elements[i]);
      exponent[i] = reader.exponent(elements[i]);
      specials |= reader.is_special(elements[i]) ? 1 : 0;
    }
    has_special = specials != 0;
  }
};

/// The bits of an exact sum in the accumulator's type. Both types overflow to infinity, and have no -0.
template <Element accumulator>
uint64_t bits_of_sum(double sum, const Summation& summation) {
  constexpr FloatFormat format = ElementReader(accumulator).format();
  constexpr int missing = format.missing_bits();
  uint64_t digits = format.long_magnitude(sum);
  if (accumulator == Element::f16) digits += (uint64_t{1} << (missing - 1)) - 1 + (digits >> missing & 1);
  auto magnitude = static_cast<uint32_t>(std::min<int64_t>(digits >> missing, format.largest() + 1));
  if (accumulator == Element::f32) magnitude &= UINT32_MAX << (23 - summation.sum_fraction_bits);
  const auto negative = static_cast<uint32_t>(std::bit_cast<uint64_t>(sum) >> 63);
  return magnitude == 0 ? 0 : magnitude | negative * format.sign();
}

/// One step for a strip of one row, with infinities and NaNs taken for zeros.
/// @param summation How to add.
/// @param a         Holds the row of A.
/// @param first_a   Where the step starts in it.
/// @param b         Holds the strip of B, with the columns' elements for one k side by side.
/// @param first_k   Where the step starts in it.
/// @param count     How many products there are.
/// @param c         The accumulators.
template <Element accumulator>
Strip<uint64_t> add_finite_terms(const Summation& summation, const Factors& a, int first_a, const Factors& b,
                                 int first_k, int count, const Strip<uint64_t>& c) {
  constexpr ElementReader reader(accumulator);
  // However small the terms are, they are not aligned to less than this.
  constexpr int least_exponent = 1 - reader.format().bias() - 7;
  const double* const a_values = a.values.data() + first_a;
  const int* const a_exponents = a.exponents.data() + first_a;
  const double* const b_values = b.values.data() + ptrdiff_t{first_k} * strip_width;
  const int* const b_exponents = b.exponents.data() + ptrdiff_t{first_k} * strip_width;

  Strip<int> largest;
  for (int j = 0; j < strip_width; ++j) largest[j] = std::max(reader.exponent(c[j]), least_exponent);
  for (int k = 0; k < count; ++k) {
#pragma GCC unroll 1  // Unrolled, it would be left to a weaker vectoriser.
    for (int j = 0; j < strip_width; ++j) {
      const int exponent = a_exponents[k] + b_exponents[k * strip_width + j];
      largest[j] = exponent > largest[j] ? exponent : largest[j];
    }
  }

  Strip<double> scale;
  for (int j = 0; j < strip_width; ++j) scale[j] = two_to_the(summation.fraction_bits - largest[j]);
  // A product is less than 4 times its power of two, so 16 of them with 25 bits of fraction just fit.
  Strip<int32_t> products{};
  for (int k = 0; k < count; ++k) {
#pragma GCC unroll 1
    for (int j = 0; j < strip_width; ++j)
      products[j] += static_cast<int32_t>(a_values[k] * b_values[k * strip_width + j] * scale[j]);
  }

  Strip<uint64_t> d;
  for (int j = 0; j < strip_width; ++j) {
    const double aligned_c = static_cast<int32_t>(reader.finite_value(c[j]) * scale[j]);
    const double unit = two_to_the(largest[j] - summation.fraction_bits);
    d[j] = bits_of_sum<accumulator>((products[j] + aligned_c) * unit, summation);
  }
  return d;
}

/// A step's result if one of its terms is an infinity or a NaN. Those behave as IEEE says.
std::optional<uint64_t> special_sum(const MatrixProduct& product, std::span<const uint64_t> a,
                                    std::span<const uint64_t> b, uint64_t c) {
  const FloatFormat format = ElementReader(product.d).format();
  double sum = format.value_of(c);
  for (size_t k = 0; k < a.size(); ++k)
    sum += ElementReader(product.a).value(a[k]) * ElementReader(product.b).value(b[k]);
  if (std::isfinite(sum)) return std::nullopt;
  return std::isnan(sum) ? format.nan() : (format.largest() + 1) | (sum < 0 ? format.sign() : 0);
}

/// Whether all of some elements are +0, as TMA and `cp.async` leave those past the edge of a matrix.
bool is_zero_fill(std::span<const uint64_t> elements, Element element) {
  uint64_t any = 0;
  for (const uint64_t bits : elements) any |= bits;
  return any << (64 - width_of(element)) == 0;
}

template <Element accumulator>
void accumulate_floats(const MatrixProduct& product, const Summation& summation, std::span<const uint64_t> a,
                       std::span<const uint64_t> b, std::span<uint64_t> accumulators) {
  const auto [m, n, depth] = product.shape;
  const auto is_finite = [reader = ElementReader(product.b)](uint64_t bits) {
    return !reader.is_special(bits);
  };
  if (is_zero_fill(a, product.a) && is_zero_fill(accumulators, accumulator) &&
      std::ranges::all_of(b, is_finite))
    return;
  Factors rows;
  Factors strip;
  rows.read(ElementReader(product.a), a);
  std::vector<uint64_t> transposed(static_cast<size_t>(depth) * strip_width);
  for (int column = 0; column < n; column += strip_width) {
    const int width = std::min(strip_width, n - column);
    // A thin matrix fills most of a tile with zeros. Their sums stay zero, unless they meet an infinity.
    bool stays_zero = !rows.has_special && is_zero_fill(b.subspan(column * depth, width * depth), product.b);
    for (int row = 0; stays_zero && row < m; ++row)
      stays_zero = is_zero_fill(accumulators.subspan(row * n + column, width), accumulator);
    if (stays_zero) continue;

    for (int j = 0; j < width; ++j) {
      for (int k = 0; k < depth; ++k) transposed[k * strip_width + j] = b[(column + j) * depth + k];
    }
    strip.read(ElementReader(product.b), transposed);

    for (int row = 0; row < m; ++row) {
      uint64_t* const own = &accumulators[row * n + column];
      Strip<uint64_t> c{};
      // A copy of a known length needs no call.
      width == strip_width ? std::copy_n(own, strip_width, c.begin()) : std::copy_n(own, width, c.begin());
      for (int k = 0; k < depth; k += summation.products) {
        const int count = std::min(summation.products, depth - k);
        int specials = rows.has_special || strip.has_special ? 1 : 0;
        for (const uint64_t bits : c) specials |= ElementReader(accumulator).is_special(bits) ? 1 : 0;
        Strip<uint64_t> d =
            add_finite_terms<accumulator>(summation, rows, row * depth + k, strip, k, count, c);
        for (int j = 0; specials != 0 && j < width; ++j) {
          d[j] = special_sum(product, a.subspan(row * depth + k, count),
                             b.subspan((column + j) * depth + k, count), c[j])
                     .value_or(d[j]);
        }
        c = d;
      }
      width == strip_width ? std::copy_n(c.begin(), strip_width, own) : std::copy_n(c.begin(), width, own);
    }
  }
}

/// Of several NaNs, the card passes on that of `b`, else that of `c`, else that of `a`.
double fused_step(double a, double b, double c) {
  constexpr uint64_t quiet = uint64_t{1} << 51;
  const double sum = std::fma(a, b, c);
  if (!std::isnan(sum)) return sum;
  const double passed = std::isnan(b) ? b : std::isnan(c) ? c : std::isnan(a) ? a : -INFINITY;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(passed) | quiet);
}

/// Doubles are added one after another, each by a fused multiply-add.
void accumulate_doubles(MatrixShape shape, std::span<const uint64_t> a, std::span<const uint64_t> b,
                        std::span<uint64_t> accumulators) {
  for (int i = 0; i < shape.m * shape.n; ++i) {
    auto sum = std::bit_cast<double>(accumulators[i]);
    for (int k = 0; k < shape.k; ++k) {
      sum = fused_step(std::bit_cast<double>(a[i / shape.n * shape.k + k]),
                       std::bit_cast<double>(b[i % shape.n * shape.k + k]), sum);
    }
    accumulators[i] = std::bit_cast<uint64_t>(sum);
  }
}

std::vector<int16_t> integers_of(Element element, std::span<const uint64_t> elements) {
  const int mask = (1 << width_of(element)) - 1;
  const int sign = element == Element::s8 || element == Element::s4 ? (mask + 1) / 2 : 0;
  std::vector<int16_t> values(elements.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<int16_t>((static_cast<int>(elements[i] & mask) ^ sign) - sign);
  return values;
}

void accumulate_integers(const MatrixProduct& product, std::span<const uint64_t> a,
                         std::span<const uint64_t> b, std::span<uint64_t> accumulators) {
  const auto [m, n, depth] = product.shape;
  const std::vector<int16_t> left = integers_of(product.a, a);
  const std::vector<int16_t> right = integers_of(product.b, b);
  for (int i = 0; i < m * n; ++i) {
    const int16_t* row = left.data() + ptrdiff_t{i / n} * depth;
    const int16_t* column = right.data() + ptrdiff_t{i % n} * depth;
    int32_t dot = 0;
    for (int k = 0; k < depth; ++k) dot += product.uses_xor ? row[k] ^ column[k] : row[k] * column[k];
    const int64_t sum = int64_t{static_cast<int32_t>(accumulators[i])} + dot;
    accumulators[i] =
        static_cast<uint32_t>(product.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
  }
}

}  // namespace

std::optional<Element> element_named(std::string_view name) {
  constexpr std::array names{"f16", "bf16", "tf32", "e4m3", "e5m2", "f32", "f64",
                             "s8",  "u8",   "s4",   "u4",   "b1",   "s32"};
  const auto* const found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Element>(found - names.begin()));
}

Summation summation_of(int compute_capability, Element element) {
  if (element == Element::e4m3 || element == Element::e5m2) return {32, 13, 13};
  const bool is_hopper = compute_capability >= 90;
  return {(is_hopper ? 16 : 8) / (element == Element::tf32 ? 2 : 1), is_hopper ? 25 : 24};
}

void multiply_accumulate(const MatrixProduct& product, const Summation& summation,
                         std::span<const uint64_t> a, std::span<const uint64_t> b,
                         std::span<uint64_t> accumulators) {
  switch (product.d) {
    case Element::f16: return accumulate_floats<Element::f16>(product, summation, a, b, accumulators);
    case Element::f32: return accumulate_floats<Element::f32>(product, summation, a, b, accumulators);
    case Element::f64: return accumulate_doubles(product.shape, a, b, accumulators);
    default: return accumulate_integers(product, a, b, accumulators);
  }
}

}  // namespace warpschool::sim
