/// @file
/// Locks and unlocks pages with mprotect.
#include "sim/host/page_locks.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace warpschool::sim {
namespace {

constexpr int unlocked = PROT_READ | PROT_WRITE;

bool protect(ByteRanges::Range range, int protection) {
  return mprotect(reinterpret_cast<void*>(range.begin), range.end - range.begin, protection) == 0;
}

bool protect_page(uint64_t page, int protection) {
  return protect({page, page + PageLocks::page_bytes()}, protection);
}

/// Protects the ranges, less some pages, which are sorted.
void protect_except(const ByteRanges& pages, const std::vector<uint64_t>& left_out, int protection) {
  for (auto [begin, end] : pages.ranges()) {
    for (auto page = std::ranges::lower_bound(left_out, begin); page != left_out.end() && *page < end;
         ++page) {
      protect({begin, *page}, protection);
      begin = *page + PageLocks::page_bytes();
    }
    protect({begin, end}, protection);
  }
}

}  // namespace

uint64_t PageLocks::page_bytes() {
  static const uint64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

uint64_t PageLocks::page_of(uint64_t address) { return address & ~(page_bytes() - 1); }

void PageLocks::open(uint64_t page) { protect_page(page, unlocked); }

int PageLocks::protection_of(uint64_t page) const {
  return is_forbidden(page) ? PROT_NONE : overlaps({page, page + 1}) ? PROT_READ : unlocked;
}

void PageLocks::make_room_for_shared(size_t count) {
  if (count > room_for_shared_.size()) {
    const size_t bytes = page_of(2 * count * sizeof(SharedPage)) + page_bytes();
    void* room = std::aligned_alloc(page_bytes(), bytes);
    if (room == nullptr) throw std::bad_alloc();
    std::free(room_for_shared_.data());
    room_for_shared_ = {static_cast<SharedPage*>(room), bytes / sizeof(SharedPage)};
  }
  shared_ = room_for_shared_.first(count);
}

void PageLocks::lock(ByteRanges read_only, ByteRanges forbidden, const std::vector<uint64_t>& shared) {
  make_room_for_shared(shared.size());
  has_locked_pages = true;
  read_only_ = std::move(read_only);
  forbidden_ = std::move(forbidden);
  protect_except(read_only_, shared, PROT_READ);
  protect_except(forbidden_, shared, PROT_NONE);
  for (size_t i = 0; i < shared.size(); ++i) shared_[i] = {shared[i], protection_of(shared[i])};
  // The stream's buffer may lie on such a page, and a system call on a locked page fails without a signal.
  if (!shared.empty()) std::fflush(stdout);
}

void PageLocks::unlock() {
  if (!has_locked_pages.exchange(false)) return;
  for (const ByteRanges* pages : {&read_only_, &forbidden_}) protect_except(*pages, {}, unlocked);
  read_only_ = forbidden_ = {};
  shared_ = {};
  ++unlockings_;
}

void PageLocks::set_shared_pages_open(bool are_open) const {
  for (const auto& [page, protection] : shared_) {
    if (page != 0) protect_page(page, are_open ? unlocked : protection);
  }
}

void PageLocks::close(uint64_t page) const {
  const bool is_shared = std::ranges::find(shared_, page, &SharedPage::page) != shared_.end();
  if (!is_shared && protection_of(page) != unlocked) protect_page(page, protection_of(page));
}

void PageLocks::leave_open(uint64_t page) {
  if (!protect_page(page, unlocked)) return unlock();
  for (SharedPage& shared : shared_) {
    if (shared.page == page) shared = {};
  }
}

}  // namespace warpschool::sim
