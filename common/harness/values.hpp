/// @file
/// The contents of an array, whatever the type of its elements.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace warpschool::harness {

/// The shortest text that reads back as this number: an int, unsigned long long, float or double.
template <typename Number>
std::string text_of(Number number);

/// A row of ints, floats or doubles, kept as the bytes that the device sees.
///
/// An element may also be one of CUDA's vector types, such as `int4` or `cuFloatComplex`. Each of its parts
/// then counts as one number. The bytes never change, so copies share them: an array may have hundreds of
/// megabytes.
class Values {
 public:
  /// Takes the elements over.
  template <typename T>
  explicit Values(std::vector<T> elements) : element_bytes_(sizeof(T)) {
    if constexpr (std::is_class_v<T>) {
      type_ = type_of(decltype(T::x){});
    } else {
      type_ = type_of(T{});
    }
    keep(std::move(elements));
  }

  /// Values of the same type as these, made from other bytes.
  [[nodiscard]] Values with_bytes(std::vector<std::byte> bytes) const;

  /// How many numbers there are.
  [[nodiscard]] size_t size() const { return bytes_.size() / number_bytes(); }
  /// One number. A double holds each of the three types exactly.
  [[nodiscard]] double operator[](size_t index) const;
  /// One number as text, with as many digits as its own type needs.
  [[nodiscard]] std::string text(size_t index) const;
  /// How source code picks one number out: "[7]", or "[3].y" in an array of pairs.
  [[nodiscard]] std::string subscript(size_t index) const;

  /// All the numbers, as they lie in memory.
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  /// The size of one number.
  [[nodiscard]] size_t number_bytes() const { return type_ == Type::float64 ? 8 : 4; }
  /// The size of one element.
  [[nodiscard]] size_t element_bytes() const { return element_bytes_; }
  /// How many elements there are.
  [[nodiscard]] size_t elements() const { return bytes_.size() / element_bytes_; }
  /// Whether the numbers are ints.
  [[nodiscard]] bool is_integral() const { return type_ == Type::int32; }

 private:
  enum class Type { int32, float32, float64 };

  template <typename T>
  void keep(std::vector<T> elements) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(elements));
    bytes_ = std::as_bytes(std::span(*kept));
    owner_ = kept;
  }

  static Type type_of(int) { return Type::int32; }
  static Type type_of(float) { return Type::float32; }
  static Type type_of(double) { return Type::float64; }

  Type type_ = Type::int32;
  size_t element_bytes_ = 0;
  std::span<const std::byte> bytes_;
  std::shared_ptr<const void> owner_;  // Of those bytes.
};

}  // namespace warpschool::harness
