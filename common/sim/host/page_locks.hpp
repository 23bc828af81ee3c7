/// @file
/// Pages that raise a signal when the host touches them.
///
/// The host's loads and stores are not simulated, so this is the only way to see them. Registered memory
/// shares its first and last page with other data, perhaps the simulator's own. Such a page is locked only
/// while no thread is inside the simulator.
#pragma once

#include <atomic>
#include <span>

#include "sim/device/byte_ranges.hpp"

namespace warpschool::sim {

/// The locked pages of the process. It must not lie on the heap, which may be on one of them.
class PageLocks {
 public:
  /// The start of the page that holds an address.
  static uint64_t page_of(uint64_t address);

  /// The size of a page.
  static uint64_t page_bytes();

  /// Lets the host use a page until something locks it again.
  static void open(uint64_t page);

  /// Whether any page is locked. It may be asked without the runtime's lock.
  static bool is_any_locked() { return has_locked_pages; }

  /// Locks pages, when none is locked.
  /// @param read_only  Those that the host may not write, sorted.
  /// @param forbidden  Those that it may not even read, sorted.
  /// @param shared     Those of either kind that hold other data too.
  void lock(ByteRanges read_only, ByteRanges forbidden, const std::vector<uint64_t>& shared);

  /// Unlocks them all.
  void unlock();

  /// Opens or closes the pages that hold other data too.
  void set_shared_pages_open(bool are_open) const;

  /// Locks a page again after open(), unless unlock() has come between.
  void close(uint64_t page) const;

  /// Opens a page, and leaves it so until the next lock(). If Linux has no room to set it apart, all are
  /// opened.
  void leave_open(uint64_t page);

  /// Whether the last lock() took in any part of a range.
  [[nodiscard]] bool overlaps(ByteRanges::Range range) const {
    return read_only_.first_in(range) || forbidden_.first_in(range);
  }

  /// Whether the host may not even read the page of this address.
  [[nodiscard]] bool is_forbidden(uint64_t address) const {
    return forbidden_.first_in({address, address + 1}).has_value();
  }

  /// How often pages have been unlocked.
  [[nodiscard]] uint64_t unlockings() const { return unlockings_; }

 private:
  struct SharedPage {
    uint64_t page = 0;  ///< 0 for none.
    int protection = 0;
  };

  [[nodiscard]] int protection_of(uint64_t page) const;
  void make_room_for_shared(size_t count);

  static inline std::atomic<bool> has_locked_pages = false;
  ByteRanges read_only_;
  ByteRanges forbidden_;
  std::span<SharedPage>
      room_for_shared_;           ///< On pages of its own, since it is read while the heap's are locked.
  std::span<SharedPage> shared_;  ///< The part of that which is in use.
  uint64_t unlockings_ = 0;
};

}  // namespace warpschool::sim
