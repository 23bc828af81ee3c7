/// @file
/// A piece of work in a stream, and the places and actors within it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/device/lanes.hpp"
#include "sim/device/lines.hpp"

namespace warpschool::sim {

/// The size of a grid or a block, or an index into one.
struct Dim3 {
  uint32_t x = 1;  ///< Varies fastest.
  uint32_t y = 1;  ///< The second dimension.
  uint32_t z = 1;  ///< Varies slowest.

  /// How many elements a grid or block of this size has.
  [[nodiscard]] uint64_t count() const { return uint64_t{x} * y * z; }
  /// The index of its nth element.
  [[nodiscard]] Dim3 index_of(uint64_t n) const {
    return {static_cast<uint32_t>(n % x), static_cast<uint32_t>(n / x % y), static_cast<uint32_t>(n / x / y)};
  }
};

/// Counts the pieces of work from 1, in the order in which they were queued.
using WorkNumber = uint64_t;

/// What has queued a piece of work.
enum class Source : uint8_t {
  stream,             ///< The host, in a stream.
  per_thread_stream,  ///< The host, in the default stream of one of its threads.
  graph,              ///< The launch of a graph.
  kernel,             ///< A thread of a kernel.
};

/// How much of a kernel, or of work that descends from it, comes before another of its descendants.
struct Precedence {
  bool is_whole = false;  ///< All of it does.
  size_t launch = 0;      ///< If not 0: what came before its launch of the descendant with this number.
};

/// One piece of work in a stream: a kernel launch, a copy, or another operation.
struct Work {
  std::string name;                 ///< The kernel's bare name, or the runtime call's.
  LineId line = no_line;            ///< The host line that queued it.
  bool is_kernel = false;           ///< Whether it is a launch.
  Dim3 grid;                        ///< For a kernel.
  Dim3 block;                       ///< For a kernel.
  size_t stream = 0;                ///< 0 for the default stream.
  std::string symbol;               ///< For a kernel: its mangled name.
  size_t dynamic_shared_bytes = 0;  ///< For a kernel: for each block.
  bool may_talk_to_host =
      false;     ///< It is a kernel with accesses that include the host, and there is host memory.
  Dim3 cluster;  ///< For a kernel: the blocks in each of its thread block clusters.
  /// For a programmatic dependent launch: the work before it in its stream, which may still run until this
  /// one's `griddepcontrol.wait`; or 0.
  WorkNumber primary = 0;
  bool may_launch_dependents =
      false;  ///< It is a kernel that can let such a launch start before it has ended.
  std::vector<uint64_t>
      arguments;  ///< For a kernel: each that has the size of a pointer, and 0 for the others.

  WorkNumber number = 0;   ///< Its own.
  WorkNumber horizon = 0;  ///< All work with a lower number must finish before it starts.
  /// Whether the work with some number must. Asked after this one has run, it may also hold for work that
  /// the host has waited for since.
  std::function<bool(WorkNumber)> follows = [](WorkNumber) { return true; };
  bool is_awaited = false;  ///< It runs because the host waits.
  bool is_alone = false;    ///< All other work is certain to run wholly before or wholly after it.

  Source source = Source::stream;  ///< What has queued it.
  /// Work from a kernel has the `number` of the host's launch that it descends from, and this counts it
  /// from 1.
  size_t descendant = 0;
  /// For such work, while it runs: how much of another with the same `number` comes before it.
  std::function<Precedence(size_t descendant)> precedence_of_relative;

  /// How much of work that has run comes before this, which is running.
  [[nodiscard]] Precedence precedence_of(const Work& earlier) const {
    if (descendant != 0 && earlier.number == number) return precedence_of_relative(earlier.descendant);
    return {follows(earlier.number)};
  }
};

/// Where in the grid, and in the source, something happens.
struct Place {
  uint64_t block = 0;     ///< Counted through the grid, x fastest.
  int warp = 0;           ///< Within the block.
  LineId line = no_line;  ///< The user's innermost line.

  /// The number within the block of the thread in this lane.
  [[nodiscard]] int thread(int lane) const { return warp * warp_size + lane; }
};

/// Who does something: a kernel's thread, or the host.
struct Actor {
  LineId line = no_line;  ///< At which line.
  uint64_t block = 0;     ///< For a thread: its block.
  int thread = -1;        ///< Its number in the block, or -1 for the host.
  std::string call;       ///< For the host: the runtime call, or empty for the program's own code.

  /// The thread in one lane of a warp.
  static Actor in(const Place& place, int lane) { return {place.line, place.block, place.thread(lane)}; }
};

}  // namespace warpschool::sim
