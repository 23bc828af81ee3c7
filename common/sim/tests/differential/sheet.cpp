/// @file
/// Makes corner and seeded random operands, and runs kernels on them.
#include "sheet.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

namespace differential {
namespace {

constexpr int corner_count = side / 2;

constexpr uint64_t ones(int count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

/// Makes values of one type. The standard fixes the engine's output, but not that of its distributions.
class Values {
 public:
  explicit Values(Type type) {
    constexpr std::array widths{32, 64, 16, 16, 32, 64};
    constexpr std::array fractions{0, 0, 10, 7, 23, 52};
    width_ = widths[static_cast<int>(type)];
    fraction_ = fractions[static_cast<int>(type)];
    bias_ = fraction_ == 0 ? 0 : static_cast<int>(ones(width_ - fraction_ - 2));
  }

  /// The corner with this number, or past the corners a random value.
  uint64_t pick(uint64_t number) {
    const uint64_t value = single(number);
    return width_ == 16 ? value | single(below(side)) << 16 : value;
  }

  uint64_t below(uint64_t limit) { return engine_() % limit; }

 private:
  uint64_t single(uint64_t number) {
    const bool is_corner = number < corner_count;
    const bool is_negative = is_corner ? number % 2 == 1 : below(3) == 0;
    if (fraction_ == 0) {
      const uint64_t value = is_corner ? integer_corner(number / 2) : random_integer();
      return (is_negative ? ~value : value) & ones(width_);
    }
    return (is_corner ? real_corner(number / 2) : random_real()) | uint64_t{is_negative} << (width_ - 1);
  }

  [[nodiscard]] uint64_t integer_corner(uint64_t number) const {
    const uint64_t largest = ones(width_ - 1);
    const uint64_t rounds_badly = ones(width_ - 7) + 2;  // One bit too long for a float or a double.
    return std::array<uint64_t, corner_count / 2>{
        0,    1,     2,      7,      31,         32,           64,          0x7f,
        0xff, 65520, 0x7fff, 0xffff, 0x7f80ff01, rounds_badly, largest - 1, largest}[number];
  }

  uint64_t random_integer() {
    const uint64_t bits = engine_() & ones(width_);
    return below(2) == 0 ? bits : bits >> below(width_);
  }

  [[nodiscard]] uint64_t power_of_two(int exponent) const {
    return static_cast<uint64_t>(bias_ + std::min(exponent, bias_)) << fraction_;
  }

  [[nodiscard]] uint64_t real_corner(uint64_t number) const {
    const uint64_t smallest_normal = uint64_t{1} << fraction_;
    const uint64_t top_bit = smallest_normal / 2;
    const uint64_t one = power_of_two(0);
    const uint64_t infinity = power_of_two(bias_) + smallest_normal;
    return std::array<uint64_t, corner_count / 2>{
        0,                              // Zero.
        1,                              // The smallest subnormal,
        smallest_normal - 1,            // and the largest.
        smallest_normal,                //
        power_of_two(-1),               // 0.5,
        one + top_bit,                  // 1.5
        power_of_two(1) + top_bit / 2,  // and 2.5, which lie halfway between whole numbers.
        one - 1,                        // 1 and its neighbours.
        one,                            //
        one + 1,                        //
        power_of_two(15),               // Where short,
        power_of_two(31),               // int
        power_of_two(63),               // and long long end.
        infinity - 1,                   // The largest number.
        infinity,                       //
        infinity + top_bit + 5,         // A NaN with a payload.
    }[number];
  }

  /// Numbers near 1, whose sums round; large ones with few digits, which make ties; and any at all.
  uint64_t random_real() {
    const uint64_t fraction = engine_() & ones(fraction_);
    const uint64_t sort = below(6);
    if (sort == 0) return below(2 * bias_ + 1) << fraction_ | fraction;
    if (sort > 1) return power_of_two(static_cast<int>(below(10)) - 5) | fraction;
    const uint64_t digits = fraction & ~ones(static_cast<int>(below(fraction_)));
    return power_of_two(static_cast<int>(below(std::min(bias_, 66)))) | digits;
  }

  std::mt19937_64 engine_;
  int width_;
  int fraction_;  ///< The bits after the point; 0 for an integer.
  int bias_;      ///< Of the exponent.
};

/// Double arithmetic passes a NaN on. Of two different ones, the compiler's order of operands picks, so those
/// cases' results are set to zero.
void drop_rival_nans(const Heading& heading, std::vector<Table>& tables) {
  const auto are_rivals = [](uint64_t x, uint64_t y) {
    return x != y && std::isnan(std::bit_cast<double>(x)) && std::isnan(std::bit_cast<double>(y));
  };
  for (int i = 0; i < case_count; ++i) {
    const auto [a, b, c] = heading.operands[i];
    if (!are_rivals(a, b) && !are_rivals(a, c) && !are_rivals(b, c)) continue;
    for (Table& table : tables) table.results[i] = 0;
  }
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "A runtime call failed: %s\n", cudaGetErrorString(error));
  std::exit(EXIT_FAILURE);
}

}  // namespace

void run(const char* name, void (*kernel)(Sheet), Type type) {
  const auto heading = std::make_unique<Heading>();
  std::snprintf(heading->kernel, sizeof heading->kernel, "%s", name);
  Values values(type);
  for (int i = 0; i < case_count; ++i) {
    heading->operands[i] = {values.pick(i / side), values.pick(i % side), values.pick(values.below(side))};
  }

  Sheet sheet{};
  void* arguments[] = {&sheet};
  check(cudaMalloc(reinterpret_cast<void**>(&sheet.heading), sizeof(Heading)));
  check(cudaMalloc(reinterpret_cast<void**>(&sheet.tables), most_tables * sizeof(Table)));
  check(cudaMemcpy(sheet.heading, heading.get(), sizeof(Heading), cudaMemcpyHostToDevice));
  check(cudaMemset(sheet.tables, 0, most_tables * sizeof(Table)));
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), side, side, arguments, 0, nullptr));
  check(cudaMemcpy(heading.get(), sheet.heading, sizeof(Heading), cudaMemcpyDeviceToHost));
  std::vector<Table> tables(heading->table_count);
  check(cudaMemcpy(tables.data(), sheet.tables, tables.size() * sizeof(Table), cudaMemcpyDeviceToHost));
  check(cudaFree(sheet.heading));
  check(cudaFree(sheet.tables));

  if (type == Type::float64) drop_rival_nans(*heading, tables);
  std::fwrite(heading.get(), sizeof(Heading), 1, stdout);
  std::fwrite(tables.data(), sizeof(Table), tables.size(), stdout);
}

}  // namespace differential
