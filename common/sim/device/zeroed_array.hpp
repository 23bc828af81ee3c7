/// @file
/// An array of zeros that costs memory only where it is written.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace warpschool::sim {

/// Unlike std::vector, this never touches its elements, so the system maps a large one page by page as it
/// is used. Most of what the checkers keep about each byte of device memory is never needed.
template <class T>
class ZeroedArray {
 public:
  /// No array.
  ZeroedArray() = default;

  /// An array of `count` zeros.
  explicit ZeroedArray(size_t count) : elements_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!elements_) throw std::bad_alloc();
  }

  /// The first element, or null if there is no array.
  [[nodiscard]] T* data() const { return elements_.get(); }

  /// One element.
  T& operator[](size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(T* elements) const { std::free(elements); }
  };
  std::unique_ptr<T, Free> elements_;
};

}  // namespace warpschool::sim
