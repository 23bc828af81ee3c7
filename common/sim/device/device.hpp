/// @file
/// The state of the simulated card that outlives a launch.
#pragma once

#include <cstdio>
#include <vector>

#include "sim/device/device_spec.hpp"
#include "sim/device/events.hpp"
#include "sim/device/memory.hpp"
#include "sim/device/origins.hpp"
#include "sim/device/textures.hpp"

namespace warpschool::sim {

/// Thrown to end a kernel, after the reason has been announced.
struct KernelFault {
  /// The classes that a real card tells apart.
  enum class Kind { illegal_address, misaligned_address, assertion, timeout, unsupported, failure };
  Kind kind;  ///< Which of them.
};

/// The order in which blocks run. Each goes on to its end unless it has to wait, except in the last. The
/// order within a block changes with it: see Schedule::descends_within().
enum class BlockOrder {
  ascending,   ///< By their index.
  reversed,    ///< The higher index first.
  shuffled,    ///< As the seed says.
  overlapped,  ///< Shuffled, and taking turns between their atomic and volatile accesses.
};

/// How many warp instructions may still run. Counting these, and not seconds, ends an endless loop in the
/// same way on every machine.
struct Budget {
  uint64_t limit = uint64_t{1} << 30;  ///< The allowance.
  bool is_per_block = true;            ///< Whether each block that ends renews it.
  uint64_t renewed_at = 0;             ///< Device::instructions when it was last renewed.
  void (*give_up)() = nullptr;         ///< If set, to need more is no fault, and this ends the process.
  bool has_skipped_blocks = false;     ///< Whether a launch needed more, so that its results are missing.
};

/// The memory that `malloc` and `new` draw on in a kernel.
struct Heap {
  size_t capacity = size_t{8} << 20;  ///< As cudaLimitMallocHeapSize has set it.
  size_t used = 0;                    ///< In bytes.
  bool is_set_up = false;             ///< Once a kernel has used it, its capacity is fixed.
};

/// The card.
struct Device {
  /// Makes an idle card of this kind.
  explicit Device(const DeviceSpec& its_spec) : spec(its_spec) {}

  DeviceSpec spec;                                 ///< Its limits.
  Memory memory{spec.memory_bytes};                ///< Its allocations and variables.
  Lines lines;                                     ///< The user's source lines.
  Origins origins;                                 ///< Where undefined values came from.
  std::vector<Observer*> observers;                ///< Who listens.
  BlockOrder block_order = BlockOrder::ascending;  ///< For launches that have yet to start.
  uint64_t seed = 0;                               ///< For that order.
  bool is_lenient = false;                         ///< See report/lenient.hpp.
  Budget budget;                                   ///< When to give up.
  uint64_t instructions = 0;                       ///< Warp instructions run so far.
  uint64_t launches = 0;                           ///< Kernels started so far.
  Heap heap;                                       ///< For kernels that allocate.
  std::map<uint64_t, TextureObject> textures;      ///< Texture and surface objects, by their handles.
  std::FILE* printf_output = stdout;               ///< Where a kernel's printf goes; null for `held_output`.
  std::string held_output;      ///< What kernels have printed, and the host has yet to wait for.
  bool host_may_write = false;  ///< Whether the host can change memory that the running kernel polls.

  /// Tells every observer: `announce(&Observer::on_barrier, place)`.
  template <class... Parameters, class... Arguments>
  void announce(void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
    for (Observer* observer : observers) (observer->*event)(arguments...);
  }

  /// Tells every observer that an undefined value matters, unless it may be the result of a skipped block.
  void announce(const UndefinedUse& use) const {
    give_up_if_results_are_missing();
    announce(&Observer::on_undefined_use, use);
  }

  /// Does not return if blocks have been skipped. For whatever needs their results.
  void give_up_if_results_are_missing() const {
    if (budget.has_skipped_blocks) budget.give_up();
  }

  /// Frees a region, and says so.
  void release(Region& region, const Actor& actor) {
    announce(&Observer::on_release, region, actor);
    memory.release(region, actor.line);
  }

  /// Whether the budget is spent. If it is and has a way to give up, this does not return.
  [[nodiscard]] bool is_over_budget() const {
    const bool is_over = instructions - budget.renewed_at > budget.limit;
    if (is_over && budget.give_up != nullptr) budget.give_up();
    return is_over;
  }
};

}  // namespace warpschool::sim
