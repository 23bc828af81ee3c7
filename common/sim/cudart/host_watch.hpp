/// @file
/// Notices host code that touches memory which queued work is going to use.
///
/// The host's loads and stores are not simulated, so the pages are locked instead. The first read and the
/// first write of each raise a signal, which is announced and unlocks the page.
#pragma once

#include <optional>
#include <set>

#include "sim/device/device.hpp"

namespace warpschool::sim {

/// Locks pages while work waits, and unlocks them all when any work runs.
class HostWatch : public Observer {
 public:
  /// Locks the pages of a managed or pinned range; any other range is left alone.
  /// @param region The memory.
  /// @param offset The range's first byte.
  /// @param bytes  Its length.
  /// @param action What the work may do. If it only loads, the host may still read.
  void watch(const Region& region, size_t offset, size_t bytes, Action action);

  /// If the address is on a locked page, unlocks that by one step and says what the host must have tried.
  std::optional<Action> explain_signal(uint64_t address);

  void on_work_begin(const Work& /*work*/) override { unlock_all(); }
  void on_idle() override { unlock_all(); }

 private:
  struct Range {
    uint64_t end;
    bool is_readable;
  };

  void unlock_all();

  std::map<uint64_t, Range> ranges_;  ///< By first address.
  std::set<uint64_t> read_pages_;     ///< Pages of unreadable ranges that the host has read since.
};

}  // namespace warpschool::sim
