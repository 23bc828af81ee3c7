/// @file
/// An allocator for over-aligned types that takes its memory from plain `operator new`.
///
/// The memalign of glibc before 2.38 seldom reuses what it has freed. Each of many small launches would then
/// leave a hole of the size of its registers in the heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

namespace warpschool::sim {

/// Allocates a little more than it is asked for. The byte before the array says how much it has skipped.
template <class T>
struct AligningAllocator {
  // NOLINTNEXTLINE(readability-identifier-naming): the standard library chose this name.
  using value_type = T;  ///< What it allocates.

  AligningAllocator() = default;
  /// As containers require.
  template <class Other>
  explicit AligningAllocator(const AligningAllocator<Other>& /*other*/) {}

  /// Room for so many.
  T* allocate(size_t count) {
    auto* start = static_cast<uint8_t*>(operator new(count * sizeof(T) + alignof(T)));
    const uint8_t skipped = alignof(T) - reinterpret_cast<uintptr_t>(start) % alignof(T);
    start[skipped - 1] = skipped;
    return reinterpret_cast<T*>(start + skipped);
  }

  /// Gives it back.
  void deallocate(T* array, size_t /*count*/) {
    auto* bytes = reinterpret_cast<uint8_t*>(array);
    operator delete(bytes - bytes[-1]);
  }

  /// Any can free what another has allocated.
  bool operator==(const AligningAllocator&) const = default;
};

}  // namespace warpschool::sim
