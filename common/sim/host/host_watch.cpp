/// @file
/// Notes the bytes that work uses, and compares the host's accesses with them.
#include "sim/host/host_watch.hpp"

#include <utility>

#include "sim/host/host_stack.hpp"

namespace warpschool::sim {
namespace {

/// Each range of locked pages costs system calls, and Linux allows a process only so many of them.
constexpr size_t many_ranges = 1024;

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

/// The same pages; and if they lie in many ranges, also the gaps between those of one region.
ByteRanges in_few_ranges(const ByteRanges& pages, Memory& memory) {
  if (pages.ranges().size() <= many_ranges) return pages;
  ByteRanges joined;
  uint64_t gap = 0;
  for (const auto& [begin, end] : pages.ranges()) {
    const Region* region = memory.find(gap);
    joined.add({region != nullptr && begin < region->address + region->size ? gap : begin, end});
    gap = end;
  }
  return joined;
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
  for (auto use = uses_.begin(); use != uses_.end();)
    use = use->second.has_run ? std::next(use) : forget(use);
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

HostWatch::Likeness HostWatch::likeness_of(const Use& use) {
  return {use.stream, use.line, use.action, use.bytes.ranges().front().begin};
}

void HostWatch::keep(Use use) {
  if (use.bytes.ranges().empty()) return;
  use.bytes.sort();
  use.pages = pages_for(use.bytes, device_.memory);
  const WorkNumber work = use.work;
  const auto kept = uses_.emplace(work, std::move(use));
  const auto [latest, is_first] = latest_.try_emplace(likeness_of(kept->second), kept);
  const auto earlier = std::exchange(latest->second, kept);
  // A loop launches the same kernel on the same memory, and the last of those launches stands for all.
  if (!is_first && earlier->second.bytes.ranges() == kept->second.bytes.ranges()) {
    uses_.erase(earlier);
  } else {
    add_pages(kept->second);
  }
}

void HostWatch::add_pages(const Use& use) {
  for (const ByteRanges::Range& range : use.pages.ranges()) {
    used_pages_.add(range);
    if (use.action != Action::load) written_pages_.add(range);
  }
}

HostWatch::Uses::iterator HostWatch::forget(Uses::iterator use) {
  const auto latest = latest_.find(likeness_of(use->second));
  if (latest != latest_.end() && latest->second == use) latest_.erase(latest);
  are_pages_stale_ = true;
  unlock_pages();
  return uses_.erase(use);
}

void HostWatch::on_work_end(const Work& /*work*/) {
  for (Use& use : std::exchange(of_running_, {})) {
    if (is_noting_) keep(std::move(use));
  }
  running_ = nullptr;
}

void HostWatch::on_waited_for(WorkNumber work) {
  for (auto [use, end] = uses_.equal_range(work); use != end;) use = forget(use);
}

void HostWatch::clear() {
  uses_.clear();
  latest_.clear();
  are_pages_stale_ = true;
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
  if (std::exchange(are_pages_stale_, false)) {
    used_pages_ = written_pages_ = {};
    for (const auto& [work, use] : uses_) add_pages(use);
  }
  used_pages_.sort();
  written_pages_.sort();
  locks_.lock(in_few_ranges(used_pages_, device_.memory), in_few_ranges(written_pages_, device_.memory),
              shared_among(used_pages_));
}

bool HostWatch::finds_race(ByteRanges::Range bytes, Action action) {
  for (const auto& [work, use] : uses_) {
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
