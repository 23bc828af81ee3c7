/// @file
/// The tree behind a stream clock.
#include "sim/sync/stream_clock.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

namespace warpschool::sim {

/// The root is stream 0's node, and the children of stream s are streams 2s + 1 and 2s + 2, as in a heap.
struct StreamClock::Node {
  uint64_t number = 0;
  std::array<Tree, 2> children;
  uint64_t id = new_id();  ///< Unlike an address, it is never used again.
  /// The id of a tree that this one is known to include. The same old subtree turns up in join after join,
  /// and without this each of them would compare it anew.
  mutable uint64_t includes = 0;

  static uint64_t new_id() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
  }
};

uint64_t StreamClock::operator[](size_t stream) const {
  // The bits of stream + 1 below its highest spell the path from the root.
  const Node* node = root_.get();
  for (size_t bit = std::bit_floor(stream + 1) / 2; bit != 0 && node != nullptr; bit /= 2)
    node = node->children[((stream + 1) & bit) != 0 ? 1 : 0].get();
  return node != nullptr ? node->number : 0;
}

void StreamClock::raise(size_t stream, uint64_t number) {
  Tree path = std::make_shared<Node>(Node{number});
  for (size_t position = stream + 1; position > 1; position /= 2) {
    Node parent;
    parent.children[position % 2] = std::move(path);
    path = std::make_shared<Node>(std::move(parent));
  }
  root_ = joined(root_, path);
}

void StreamClock::join(const StreamClock& other) { root_ = joined(root_, other.root_); }

StreamClock::Tree StreamClock::joined(const Tree& one, const Tree& other) {
  if (!other || one == other) return one;
  if (!one || other->includes == one->id) return other;
  if (one->includes == other->id) return one;

  Node both{std::max(one->number, other->number),
            {joined(one->children[0], other->children[0]), joined(one->children[1], other->children[1])}};
  const auto is_same = [&](const Tree& tree) {
    return tree->number == both.number && tree->children == both.children;
  };
  Tree result = is_same(one) ? one : is_same(other) ? other : std::make_shared<Node>(std::move(both));
  result->includes = result == other ? one->id : other->id;
  return result;
}

}  // namespace warpschool::sim
