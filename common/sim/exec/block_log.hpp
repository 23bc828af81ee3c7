/// @file
/// What blocks that run ahead of their turn would have done to the device.
#pragma once

#include <vector>

#include "sim/device/device.hpp"

namespace warpschool::sim {

class Executor;

/// The words of device memory that a launch's logged stores have written.
class WrittenWords {
 public:
  /// The bits of a region, one for each four bytes. Null if it has never been written and `add` is false.
  uint64_t* bits_of(const Region& region, bool add);

 private:
  struct Entry {
    const Region* region;
    ZeroedArray<uint64_t> bits;
  };

  std::vector<Entry> regions_;  ///< A launch writes to few.
};

/// Keeps blocks' events and stores, to be replayed when it is their turn. Accesses to a block's own memory
/// are left out, since no other block can see them.
class BlockLog : public Observer {
 public:
  /// The events of one block.
  struct Span {
    size_t begin = 0;  ///< Its first.
    size_t end = 0;    ///< The one after its last.
  };

  [[nodiscard]] Detail detail() const override { return Detail::all_memory; }
  void on_access(const Access& access) override;
  void on_barrier(const Place& place) override;
  void on_warp_sync(const Place& place, LaneMask lanes, bool is_whole_warp) override;
  void on_shuffle(const Place& place, LaneMask lanes) override;

  /// Where the store that was just announced must put its values, in place of device memory.
  /// @param offsets Receives each lane's offset in the returned region.
  Region& redirect_store(PerLane<uint64_t>& offsets);

  /// How many events there are.
  [[nodiscard]] size_t size() const { return events_.size(); }

  /// Whether a block has stored an undefined value, which the log does not keep.
  [[nodiscard]] bool has_undefined_values() const { return !values_.taints.is_all_defined(); }

  /// Whether a block has read nothing that a logged store before it should have changed. Its own stores are
  /// added to `written`.
  [[nodiscard]] bool is_valid(Span block, WrittenWords& written) const;

  /// Announces a block's events as the executor that runs blocks in order would have, and makes its stores.
  void replay(Span block, uint64_t number, const Executor& in_order) const;

  /// Forgets all events.
  void clear();

  uint64_t instructions = 0;       ///< The warp instructions that the running block has run.
  uint64_t instruction_limit = 0;  ///< Beyond this it may be in an endless loop, and must run in order.

 private:
  enum class Kind : uint8_t { access, barrier, warp_sync, whole_warp_sync, shuffle };

  struct Event {
    Kind kind;
    uint8_t warp;
    LineId line;
    LaneMask lanes;
    // The rest is for an access.
    Action action;
    Ordering ordering;
    bool trusts_warp;
    bool continues;
    bool is_contiguous;
    uint32_t width;
    Region* region;
    uint64_t offset;  ///< If contiguous, the first lane's. Otherwise an index into `offsets_`.
    size_t values;    ///< For a store: where its values start in `values_`.
  };

  Event& add(Kind kind, const Place& place, LaneMask lanes);
  void replay_access(const Event& event, const Place& place, const Executor& in_order) const;

  static constexpr size_t most_events = size_t{1} << 17;
  static constexpr size_t most_stored_bytes = size_t{16} << 20;

  std::vector<Event> events_;
  std::vector<PerLane<uint64_t>> offsets_;
  Region values_ = [] {
    Region region({}, most_stored_bytes);
    region.taints.set(0, region.size, defined);
    return region;
  }();
  size_t stored_bytes_ = 0;
};

}  // namespace warpschool::sim
