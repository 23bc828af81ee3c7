/// @file
/// Notices host code that touches pinned or managed memory without waiting for the work that uses it.
///
/// Such work runs as soon as it is queued, and this notes exactly which bytes it reads and writes. Their
/// pages stay locked until the host has waited for it.
#pragma once

#include <map>
#include <tuple>

#include "sim/device/device.hpp"
#include "sim/host/page_locks.hpp"

namespace warpschool::sim {

/// Knows the bytes that the host must keep away from.
class HostWatch : public Observer {
 public:
  /// Starts with none.
  HostWatch(Device& device, PageLocks& locks) : device_(device), locks_(locks) {}

  /// Brings the locks up to date. Call it before host code goes on.
  void lock_pages();

  /// Unlocks all pages until the next lock_pages().
  void unlock_pages();

  /// If the host may not make this access yet, announces the race and returns true. Otherwise it allocates
  /// nothing, since a signal may have come from inside malloc.
  bool finds_race(ByteRanges::Range bytes, Action action);

  /// Forgets all work.
  void clear();

  [[nodiscard]] Detail detail() const override {
    return is_noting_ ? Detail::device_memory : Detail::no_accesses;
  }
  void on_transfer_held(const Work& work, const Transfer& transfer) override;
  void on_signal_to_host() override;
  void on_work_begin(const Work& work) override;
  void on_access(const Access& access) override;
  void on_transfer(const Transfer& transfer) override;
  void on_work_end(const Work& work) override;
  void on_waited_for(WorkNumber work) override;

 private:
  /// What one line of one piece of work has read, or written.
  struct Use {
    WorkNumber work = 0;
    size_t stream = 0;
    std::string name;  ///< Of the work.
    LineId line = no_line;
    Action action = Action::load;
    size_t width = 0;  ///< Of a thread's access; 0 for a copy.
    bool has_run = true;
    ByteRanges bytes;
    ByteRanges pages;
  };

  using Uses = std::multimap<WorkNumber, Use>;

  /// All that two uses must share for the later to stand for both: stream, line, action, and where they
  /// start.
  using Likeness = std::tuple<size_t, LineId, Action, uint64_t>;

  static Likeness likeness_of(const Use& use);
  void keep(Use use);
  void add_pages(const Use& use);
  Uses::iterator forget(Uses::iterator use);
  ByteRanges& bytes_of(LineId line, Action action, size_t width);
  [[nodiscard]] std::vector<uint64_t> shared_among(const ByteRanges& pages) const;

  Device& device_;
  PageLocks& locks_;
  const Work* running_ = nullptr;
  bool is_noting_ = false;
  std::vector<Use> of_running_;
  Uses uses_;  ///< Of the work that the host has not waited for.
  std::map<Likeness, Uses::iterator> latest_;
  ByteRanges used_pages_;         ///< Those of all the uses.
  ByteRanges written_pages_;      ///< Those of the uses that write.
  bool are_pages_stale_ = false;  ///< Both may still hold the pages of a use that has been forgotten.
  bool are_locks_stale_ = false;
};

}  // namespace warpschool::sim
