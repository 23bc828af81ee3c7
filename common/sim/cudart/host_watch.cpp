/// @file
/// Locks and unlocks pages.
#include "sim/cudart/host_watch.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace warpschool::sim {
namespace {

uint64_t page_size() { return sysconf(_SC_PAGESIZE); }
uint64_t page_below(uint64_t address) { return address - address % page_size(); }
uint64_t page_above(uint64_t address) { return page_below(address + page_size() - 1); }

bool protect(uint64_t begin, uint64_t end, int access) {
  return mprotect(reinterpret_cast<void*>(begin), end - begin, access) == 0;
}

}  // namespace

void HostWatch::watch(const Region& region, size_t offset, size_t bytes, Action action) {
  if (!region.owns_host_pages) return;
  // Only whole pages, since a system call fails on a locked page, and the rest of one may be in rightful use.
  const uint64_t begin = page_above(region.address + offset);
  const uint64_t end =
      (offset + bytes == region.size ? page_above : page_below)(region.address + offset + bytes);
  const auto after = ranges_.lower_bound(end);
  if (begin >= end || (after != ranges_.begin() && std::prev(after)->second.end > begin)) return;
  const bool is_readable = action == Action::load;
  if (protect(begin, end, is_readable ? PROT_READ : PROT_NONE)) ranges_[begin] = {end, is_readable};
}

std::optional<Action> HostWatch::explain_signal(uint64_t address) {
  const auto after = ranges_.upper_bound(address);
  if (after == ranges_.begin() || address >= std::prev(after)->second.end) return std::nullopt;
  // A write to an unreadable page passes for a read at first, and then signals again.
  const uint64_t page = page_below(address);
  const bool is_read = !std::prev(after)->second.is_readable && read_pages_.insert(page).second;
  if (!protect(page, page + page_size(), is_read ? PROT_READ : PROT_READ | PROT_WRITE)) unlock_all();
  return is_read ? Action::load : Action::store;
}

void HostWatch::unlock_all() {
  for (const auto& [begin, range] : ranges_) protect(begin, range.end, PROT_READ | PROT_WRITE);
  ranges_.clear();
  read_pages_.clear();
}

}  // namespace warpschool::sim
