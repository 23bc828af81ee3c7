/// @file
/// A vector clock with an entry for each stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace warpschool::sim {

/// For each stream, the number of the latest work in it that comes before some point.
///
/// After the default stream has joined ten thousand streams, all later work has a clock with ten thousand
/// entries, and these clocks are nearly the same. So a clock is an immutable tree that shares each unchanged
/// subtree with the clocks that it was made from: a copy is a pointer, and a change costs one path.
class StreamClock {
 public:
  /// A stream's entry, or 0 if it has none.
  [[nodiscard]] uint64_t operator[](size_t stream) const;

  /// Raises a stream's entry to at least this number.
  void raise(size_t stream, uint64_t number);

  /// Raises each entry to at least the other clock's.
  void join(const StreamClock& other);

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree joined(const Tree& one, const Tree& other);

  Tree root_;
};

}  // namespace warpschool::sim
