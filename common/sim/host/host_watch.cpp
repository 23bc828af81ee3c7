/// @file
/// Notes the bytes that work uses, and compares the host's accesses with them.
#include "sim/host/host_watch.hpp"

#include <utility>

#include "sim/host/host_stack.hpp"

namespace warpschool::sim {
namespace {

/// Beyond this, the oldest are forgotten.
constexpr size_t most_uses = 1024;

/// The pages that hold some bytes, less any of a stack that hold other data too. A thread may need those in
/// order to take the signal.
ByteRanges pages_for(const ByteRanges& bytes, Memory& memory) {
  const uint64_t page_bytes = PageLocks::page_bytes();
  ByteRanges pages;
  for (const auto& [first, last] : bytes.ranges()) {
    ByteRanges::Range range{PageLocks::page_of(first), PageLocks::page_of(last - 1) + page_bytes};
    if (const Region* region = memory.find(first); region != nullptr && region->is_on_stack) {
      if (range.begin < region->address) range.begin += page_bytes;
      if (range.end > region->address + region->size) range.end -= page_bytes;
    }
    if (range.begin < range.end) pages.add(range);
  }
  pages.sort();
  return pages;
}

}  // namespace

void HostWatch::on_transfer_held(const Work& work, const Transfer& transfer) {
  if (!transfer.region.is_on_host()) return;
  Use use{work.number, work.stream, work.name, work.line, transfer.action, 0, false};
  const uint64_t address = transfer.region.address + transfer.offset;
  use.bytes.add({address, address + transfer.bytes});
  keep(std::move(use));
  unlock_pages();
}

/// A host function may rightly fill the source of a copy behind it. And a kernel that talks to the host can
/// tell it by a flag when the memory is free.
void HostWatch::on_signal_to_host() {
  if (std::erase_if(uses_, [](const Use& use) { return !use.has_run; }) != 0) unlock_pages();
  if (running_ != nullptr && running_->may_talk_to_host) is_noting_ = false;
}

void HostWatch::on_work_begin(const Work& work) {
  unlock_pages();
  running_ = &work;
  is_noting_ = device_.memory.has_host_regions();
}

ByteRanges& HostWatch::bytes_of(LineId line, Action action, size_t width) {
  if (line == no_line) line = running_->line;
  for (Use& use : of_running_) {
    if (use.line == line && use.action == action) return use.bytes;
  }
  return of_running_
      .emplace_back(Use{running_->number, running_->stream, running_->name, line, action, width})
      .bytes;
}

void HostWatch::on_access(const Access& access) {
  if (!is_noting_ || !access.region.is_on_host()) return;
  ByteRanges& bytes = bytes_of(access.place.line, access.action, access.width);
  for_each_lane(access.lanes, [&](int lane) {
    const uint64_t address = access.region.address + access.offsets[lane];
    bytes.add({address, address + access.width});
  });
}

void HostWatch::on_transfer(const Transfer& transfer) {
  const uint64_t address = transfer.region.address + transfer.offset;
  if (transfer.region.is_on_host())
    bytes_of(no_line, transfer.action, 0).add({address, address + transfer.bytes});
}

void HostWatch::keep(Use use) {
  use.bytes.sort();
  use.pages = pages_for(use.bytes, device_.memory);
  // A loop launches the same kernel on the same memory, and the last of those launches stands for all.
  std::erase_if(uses_, [&](const Use& earlier) {
    return earlier.stream == use.stream && earlier.line == use.line && earlier.action == use.action &&
           earlier.bytes.ranges() == use.bytes.ranges();
  });
  uses_.push_back(std::move(use));
  if (uses_.size() > most_uses) uses_.pop_front();
}

void HostWatch::on_work_end(const Work& /*work*/) {
  for (Use& use : std::exchange(of_running_, {})) {
    if (is_noting_) keep(std::move(use));
  }
  running_ = nullptr;
}

void HostWatch::on_waited_for(WorkNumber work) {
  if (std::erase_if(uses_, [&](const Use& use) { return use.work == work; }) != 0) unlock_pages();
}

void HostWatch::clear() {
  uses_.clear();
  unlock_pages();
}

void HostWatch::unlock_pages() {
  locks_.unlock();
  are_locks_stale_ = true;
}

std::vector<uint64_t> HostWatch::shared_among(const ByteRanges& pages) const {
  std::vector<uint64_t> shared;
  for (const Region* region : device_.memory.host_regions()) {
    if (region->owns_host_pages) continue;
    for (const uint64_t edge : {region->address, region->address + region->size}) {
      const uint64_t page = PageLocks::page_of(edge);
      if (page != edge && pages.first_in({page, edge})) shared.push_back(page);
    }
  }
  std::ranges::sort(shared);
  shared.erase(std::unique(shared.begin(), shared.end()), shared.end());
  return shared;
}

void HostWatch::lock_pages() {
  if (running_ != nullptr || !std::exchange(are_locks_stale_, false) || uses_.empty()) return;
  ByteRanges used;
  ByteRanges written;
  for (const Use& use : uses_) {
    for (const ByteRanges::Range& range : use.pages.ranges()) {
      used.add(range);
      if (use.action != Action::load) written.add(range);
    }
  }
  used.sort();
  written.sort();
  const std::vector<uint64_t> shared = shared_among(used);
  locks_.lock(std::move(used), std::move(written), shared);
}

bool HostWatch::finds_race(ByteRanges::Range bytes, Action action) {
  for (const Use& use : uses_) {
    const std::optional<uint64_t> address = use.bytes.first_in(bytes);
    if (!address || (action == Action::load && use.action == Action::load)) continue;
    const Region& region = *device_.memory.find(*address);
    device_.announce(&Observer::on_host_race, HostRace{region.label,
                                                       *address - region.address,
                                                       use.width,
                                                       host_line(device_.lines),
                                                       action,
                                                       {.line = use.line, .call = use.name},
                                                       use.action});
    clear();
    return true;
  }
  return false;
}

}  // namespace warpschool::sim
