/// @file
/// Work that uses memory which another stream is still making ready: by allocating it, or by the end of a
/// cudaMemcpy that has returned already.
#include <map>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class UnreadyMemory : public Checker {
 public:
  using Checker::Checker;

  [[nodiscard]] Detail detail() const override {
    return unordered_.empty() ? Detail::no_accesses : Detail::device_memory;
  }

  void on_allocate_in_stream(const Region& region) override {
    add({Action::store, region, 0, region.size}, false);
  }
  void on_upload_end(const Transfer& upload) override { add(upload, true); }
  void on_waited_for(WorkNumber work) override { pending_.erase(work); }

  void on_work_begin(const Work& work) override {
    unordered_.clear();
    for (auto entry = pending_.lower_bound(work.horizon); entry != pending_.end(); ++entry) {
      if (!work.follows(entry->first)) unordered_.push_back(entry->second);
    }
  }

  void on_access(const Access& access) override {
    for_each_lane(access.lanes, [&](int lane) {
      check(Actor::in(access.place, lane),
            {access.action, access.region, access.offsets[lane], access.width});
    });
  }

  void on_transfer(const Transfer& transfer) override {
    check({.line = diagnostics.work()->line, .call = diagnostics.work()->name}, transfer);
  }

 private:
  struct Pending {
    uint64_t begin;
    uint64_t end;
    LineId line;
    bool is_upload;
  };

  void add(const Transfer& bytes, bool is_upload) {
    const uint64_t begin = bytes.region.address + bytes.offset;
    pending_[diagnostics.work()->number] = {begin, begin + bytes.bytes, diagnostics.work()->line, is_upload};
  }

  void check(const Actor& actor, const Transfer& use) {
    const uint64_t address = use.region.address + use.offset;
    const auto found = std::ranges::find_if(
        unordered_, [&](const Pending& one) { return one.begin < address + use.bytes && address < one.end; });
    if (found == unordered_.end()) return;
    const std::string name = name_of(use.region.label);
    const report::Note user =
        note(actor.line, fmt::format("{} {} it in another stream", who(actor), verb_for(use.action)));
    if (found->is_upload) {
      diagnostics.warn(
          {Kind::data_race,
           "a copy to " + name + " may not have arrived",
           {user, note(found->line, "this copy from pageable memory can return before it has finished")},
           "A non-blocking stream does not wait for the default stream, in which the copy ends. The gap is "
           "short, so this usually works. Copy with cudaMemcpyAsync in the same stream, or call "
           "cudaDeviceSynchronize() after the copy."});
    } else {
      diagnostics.add(
          {Kind::data_race,
           "use of " + name + " before it is allocated",
           {user, note(found->line, "it exists only once its own stream has come to this call")},
           "Nothing orders the two streams. Allocate in the stream that uses the memory, or make that "
           "one wait for an event that is recorded after the allocation."});
    }
    unordered_.erase(found);
  }

  std::map<WorkNumber, Pending> pending_;  ///< What the host has not waited for.
  std::vector<Pending> unordered_;         ///< Those of them that the running work does not follow.
};

const RegisterChecker<UnreadyMemory> unready_memory;

}  // namespace
}  // namespace warpschool::sim
