/// @file
/// Reads numbers out of an array's bytes.
#include "harness/values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace warpschool::harness {
namespace {

template <typename Number>
Number load(std::span<const std::byte> bytes, size_t index) {
  Number number{};
  std::memcpy(&number, &bytes[index * sizeof(Number)], sizeof(Number));
  return number;
}

}  // namespace

template <typename Number>
std::string text_of(Number number) {
  return std::isnan(number) ? "nan" : fmt::format("{}", number);  // The sign of a NaN means nothing.
}

template std::string text_of(int);
template std::string text_of(unsigned long long);
template std::string text_of(float);
template std::string text_of(double);

Values Values::with_bytes(std::vector<std::byte> bytes) const {
  Values other = *this;
  other.keep(std::move(bytes));
  return other;
}

double Values::operator[](size_t index) const {
  if (type_ == Type::int32) return load<int>(bytes_, index);
  if (type_ == Type::float32) return load<float>(bytes_, index);
  return load<double>(bytes_, index);
}

std::string Values::text(size_t index) const {
  if (type_ == Type::int32) return text_of(load<int>(bytes_, index));
  if (type_ == Type::float32) return text_of(load<float>(bytes_, index));
  return text_of(load<double>(bytes_, index));
}

std::string Values::subscript(size_t index) const {
  const size_t parts = element_bytes_ / number_bytes();
  if (parts == 1) return fmt::format("[{}]", index);
  return fmt::format("[{}].{}", index / parts, "xyzw"[index % parts]);
}

}  // namespace warpschool::harness
