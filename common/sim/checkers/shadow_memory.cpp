/// @file
/// Packs, unpacks and splits pages of records.
#include "sim/checkers/shadow_memory.hpp"

#include <algorithm>
#include <utility>

namespace warpschool::sim {
namespace {

constexpr size_t most_unpacked_pages = 256;

/// A page that one launch unpacks more often than this stays so, or a random pattern would do little else.
constexpr int most_unpackings = 2;

}  // namespace

bool ShadowMemory::prepare_by_warp(size_t number, int shift, const Clock& clock) {
  if (number >= bytes_ / page_bytes) return false;  // The last page may end within a warp's cells.
  if (!pages_[number]) pages_[number] = std::make_unique<Page>();
  Page& page = *pages_[number];
  if (!page.records.empty()) return false;
  if (page.last_used_in < clock.forgotten_before || (page.runs.empty() && page.by_warp.empty())) {
    page.runs = {};
    page.by_warp.assign(3 * (page_bytes >> shift) / warp_size, {});
    page.shift = shift;
  }
  if (page.by_warp.empty() || page.shift != shift) return false;
  page.last_used_in = clock.work_began;
  return true;
}

ShadowMemory::Page& ShadowMemory::prepare(size_t number, int shift, const Clock& clock) {
  if (!pages_[number]) pages_[number] = std::make_unique<Page>();
  Page& page = *pages_[number];
  if (page.records.empty()) unpack(number, shift, clock);
  if (page.shift > shift) {
    std::vector<AccessRecord> finer(page.records.size() << (page.shift - shift));
    for (size_t cell = 0; cell < finer.size(); ++cell)
      finer[cell] = page.records[cell >> (page.shift - shift)];
    page.records = std::move(finer);
    page.shift = shift;
  }
  return page;
}

void ShadowMemory::unpack(size_t number, int shift, const Clock& clock) {
  if (std::exchange(kept_for_, clock.work_began) != clock.work_began) {
    unpacked_.insert(unpacked_.begin(), kept_unpacked_.begin(), kept_unpacked_.end());
    kept_unpacked_.clear();
  }
  while (unpacked_.size() >= most_unpacked_pages) pack_oldest(clock);

  Page& page = *pages_[number];
  std::vector<Run> runs = std::exchange(page.runs, {});
  for (const AccessRecord of_lane_0 : std::exchange(page.by_warp, {}))
    runs.push_back({of_lane_0, warp_size, of_lane_0.bits != 0});
  const bool is_fresh = runs.empty() || page.last_used_in < clock.forgotten_before;
  if (is_fresh) page.shift = shift;
  const uint64_t bytes = std::min(page_bytes, bytes_ - number * page_bytes);
  page.records.swap(spare_);
  page.records.assign(3 * (((bytes - 1) >> page.shift) + 1), {});
  if (!is_fresh) {
    AccessRecord* record = page.records.data();
    for (const Run& run : runs) {
      for (uint64_t i = 0; i < run.length; ++i) record[i].bits = run.first.bits + (run.step != 0 ? i : 0);
      record += run.length;
    }
  }

  page.times_unpacked = page.last_used_in == clock.work_began ? page.times_unpacked + 1 : 1;
  if (page.times_unpacked > most_unpackings) {
    kept_unpacked_.push_back(number);
  } else {
    unpacked_.push_back(number);
  }
}

void ShadowMemory::pack_oldest(const Clock& clock) {
  Page& page = *pages_[unpacked_.front()];
  unpacked_.pop_front();
  spare_ = std::exchange(page.records, {});
  if (page.last_used_in < clock.forgotten_before) return;

  const AccessRecord* records = spare_.data();
  for (size_t begin = 0, count = spare_.size(); begin < count;) {
    const uint64_t step = begin + 1 < count && records[begin + 1].bits == records[begin].bits + 1 ? 1 : 0;
    const auto breaks = [&](size_t at) { return records[at].bits - records[at - 1].bits - step; };
    // Most runs are long, so whole groups are tested first, which the compiler can do with vectors.
    constexpr size_t group = 16;
    size_t end = begin + 1;
    for (uint64_t any = 0; end + group <= count; end += group) {
      for (size_t i = 0; i < group; ++i) any |= breaks(end + i);
      if (any != 0) break;
    }
    while (end < count && breaks(end) == 0) ++end;
    page.runs.push_back({records[begin], static_cast<uint32_t>(end - begin), static_cast<uint32_t>(step)});
    begin = end;
  }
  page.runs.shrink_to_fit();
}

}  // namespace warpschool::sim
