/// @file
/// Host code that touches managed or pinned memory without waiting for the work that uses it.
#include <map>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class HostRaces : public Checker {
 public:
  using Checker::Checker;

  [[nodiscard]] Detail detail() const override { return Detail::device_memory; }

  void on_host_touch(const HostTouch& touch) override { touches_[touch.address] = touch; }
  void on_idle() override { touches_.clear(); }

  void on_access(const Access& access) override {
    if (touches_.empty() || access.ordering.scope != Scope::none) return;
    for_each_lane(access.lanes, [&](int lane) {
      check(Actor::in(access.place, lane), access.action, access.region, access.offsets[lane], access.width);
    });
  }

  void on_transfer(const Transfer& transfer) override {
    const Work& work = *diagnostics.work();
    check({.line = work.line, .call = work.name}, transfer.action, transfer.region, transfer.offset,
          transfer.bytes);
  }

 private:
  void check(const Actor& actor, Action action, const Region& region, uint64_t offset, size_t bytes) {
    const Work& work = *diagnostics.work();
    const uint64_t address = region.address + offset;
    for (auto entry = touches_.lower_bound(address);
         entry != touches_.end() && entry->first < address + bytes; ++entry) {
      const HostTouch& touch = entry->second;
      const bool was_queued =
          work.stream < touch.queued.size() && work.clock[work.stream] <= touch.queued[work.stream];
      if (!was_queued || (action == Action::load && touch.action == Action::load)) continue;
      diagnostics.add(
          {Kind::data_race,
           "data race with the host on " + element_of(region.label,
                                                      static_cast<int64_t>(touch.address - region.address),
                                                      work.is_kernel ? bytes : 0),
           {note(touch.line, fmt::format("the host {} it", verb_for(touch.action))),
            note(actor.line,
                 fmt::format("{} {} it, and nothing has waited for that", who(actor), verb_for(action)))},
           "A launch or an asynchronous copy only queues its work, and the host runs on at once. Call "
           "cudaDeviceSynchronize() or cudaStreamSynchronize() before the host touches that memory."});
      return touches_.clear();
    }
  }

  std::map<uint64_t, HostTouch> touches_;  ///< By address.
};

const RegisterChecker<HostRaces> host_races;

}  // namespace
}  // namespace warpschool::sim
