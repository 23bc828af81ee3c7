/// @file
/// The recent accesses to each place of a region, which the race detector compares new ones with.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sim/checkers/access_record.hpp"

namespace warpschool::sim {

/// Three records for each cell of a region: the last write, and two other accesses that nothing later covers.
///
/// That is six times the size of an array of floats. But a kernel works on a small part of a large array at a
/// time, and neighbouring records mostly differ only in a thread's number that counts up. So the records are
/// kept in pages, and a page that has gone out of use is packed into runs. Better still, a page that only
/// whole warps have touched, each at 32 aligned cells, has one record for each 32.
class ShadowMemory {
 public:
  static constexpr uint64_t page_bytes = 4096;  ///< Of the region, in each page.

  /// The records of one page.
  struct Cells {
    AccessRecord* writes;  ///< Each cell's last write.
    AccessRecord* first;   ///< The later of its two other accesses.
    AccessRecord* second;  ///< The earlier.
    int shift;             ///< A cell is 2 to this power bytes.
  };

  /// Times by which to judge old records.
  struct Clock {
    Time work_began = 0;        ///< When the running launch or copy did.
    Time forgotten_before = 0;  ///< No access from before this can race with anything still to come.
  };

  /// Starts with no accesses to a region of this size.
  explicit ShadowMemory(size_t bytes) : bytes_(bytes), pages_(bytes / page_bytes + 1) {}

  /// The records of a page, valid until the next call.
  /// @param page  Its number.
  /// @param shift The cells will be small enough for accesses that are aligned to 2 to this power bytes.
  /// @param clock The times.
  Cells cells(size_t page, int shift, const Clock& clock) {
    Page* known = pages_[page].get();
    if (known == nullptr || known->records.empty() || known->shift > shift) [[unlikely]]
      known = &prepare(page, shift, clock);
    known->last_used_in = clock.work_began;
    return cells_in(known->records, known->shift);
  }

  /// The records of a page that is kept by warp. Each is lane 0's, and stands for 32 that count up from it.
  /// @return Nothing if the page has records that cannot be kept so, or cells of another size.
  [[gnu::always_inline]] std::optional<Cells> cells_by_warp(size_t page, int shift, const Clock& clock) {
    Page* known = pages_[page].get();
    const bool is_ready = known != nullptr && known->last_used_in == clock.work_began &&
                          known->shift == shift && !known->by_warp.empty();
    if (!is_ready && !prepare_by_warp(page, shift, clock)) return std::nullopt;
    const size_t count = (page_bytes >> shift) / warp_size;
    AccessRecord* records = pages_[page]->by_warp.data();
    return Cells{records, records + count, records + 2 * count, shift};
  }

 private:
  /// Records that start with `first`, and are all the same or count up by one thread.
  struct Run {
    AccessRecord first;
    uint32_t length;
    uint32_t step;
  };

  struct Page {
    std::vector<AccessRecord> records;  ///< The three kinds, one after another. Empty while it is packed.
    std::vector<Run> runs;              ///< The same while it is.
    std::vector<AccessRecord> by_warp;  ///< In place of both, while it is kept by warp.
    int shift = 0;
    int times_unpacked = 0;  ///< During the work that last used it.
    Time last_used_in = 0;   ///< When that began.
  };

  static Cells cells_in(std::vector<AccessRecord>& records, int shift) {
    const size_t count = records.size() / 3;
    return {records.data(), records.data() + count, records.data() + 2 * count, shift};
  }

  Page& prepare(size_t number, int shift, const Clock& clock);
  bool prepare_by_warp(size_t number, int shift, const Clock& clock);
  void unpack(size_t number, int shift, const Clock& clock);
  void pack_oldest(const Clock& clock);

  size_t bytes_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::deque<size_t> unpacked_;        ///< Those that may be packed, oldest first.
  std::vector<size_t> kept_unpacked_;  ///< Those that one piece of work came back to again and again.
  Time kept_for_ = 0;                  ///< When that began.
  std::vector<AccessRecord> spare_;    ///< The storage of the page that was packed last.
};

}  // namespace warpschool::sim
