/// @file
/// Saves the race detector from recording most reads of shared memory.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/checkers/access_record.hpp"

namespace warpschool::sim {

/// The reads of one shared variable, since the last barrier, that have no records yet.
///
/// A read of memory that nothing has written since the barrier races with nothing so far, and needs a record
/// only if a write follows before the next. A tiled kernel never does that, so its list is just dropped.
class DeferredReads {
 public:
  /// The smallest range of offsets that holds some accesses.
  struct Range {
    int32_t begin = INT32_MAX;  ///< The first.
    int32_t end = 0;            ///< The one after the last.

    /// Whether any offset is in both.
    [[nodiscard]] bool overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
    /// Makes it hold another too.
    void add(const Range& other) {
      begin = std::min(begin, other.begin);
      end = std::max(end, other.end);
    }
  };

  /// One warp's read.
  struct Read {
    PerLane<int32_t> offsets;  ///< See Access.
    AccessRecord of_lane_0;    ///< The record that lane 0 would get.
    LaneMask lanes;            ///< See Access.
    uint16_t width;            ///< See Access.
    bool is_contiguous;        ///< See Access.
    Range range;               ///< Of all its lanes.
  };

  /// Takes note of an access.
  /// @param access       The access.
  /// @param of_lane_0    Its record for lane 0.
  /// @param last_barrier When its block last passed a barrier, or started.
  /// @param record       Is given each listed read, oldest first, if this access could meet any.
  /// @return Whether it has been listed. If not, the caller must check and record it.
  template <class Record>
  bool add(const Access& access, AccessRecord of_lane_0, Time last_barrier, Record record) {
    if (std::exchange(since_, last_barrier) != last_barrier) {
      written_ = listed_ = {};
      reads_.clear();
    }
    PerLane<int32_t> offsets;
    for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = static_cast<int32_t>(access.offsets[lane]);
    Range range;
    for (const int32_t offset : offsets) range.add({offset, offset});
    range.end += static_cast<int32_t>(access.width);

    const bool can_wait = !of_lane_0.writes() && !range.overlaps(written_);
    if (can_wait ? reads_.size() == most_reads : range.overlaps(listed_)) flush(record);
    if (of_lane_0.writes()) written_.add(range);
    if (!can_wait) return false;
    listed_.add(range);
    reads_.push_back(
        {offsets, of_lane_0, access.lanes, static_cast<uint16_t>(access.width), access.is_contiguous, range});
    return true;
  }

  /// As add(), for an asynchronous write. That has records of its own, so later reads can still be listed.
  template <class Record>
  void meet_async_write(const Access& access, Time last_barrier, Record record) {
    const auto [lowest, highest] = std::ranges::minmax(access.offsets);
    const Range range{static_cast<int32_t>(lowest), static_cast<int32_t>(highest + access.width)};
    if (since_ == last_barrier && range.overlaps(listed_) &&
        std::ranges::any_of(reads_, [&](const Read& read) { return read.range.overlaps(range); }))
      flush(record);
  }

 private:
  static constexpr size_t most_reads = 4096;

  template <class Record>
  void flush(Record record) {
    for (const Read& read : reads_) record(read);
    listed_ = {};
    reads_.clear();
  }

  Time since_ = 0;
  Range written_;
  Range listed_;
  std::vector<Read> reads_;
};

}  // namespace warpschool::sim
