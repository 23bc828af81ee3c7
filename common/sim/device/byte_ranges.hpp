/// @file
/// A set of addresses, kept as ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace warpschool::sim {

/// Ranges can be added in any order. Only after sort() can the set be searched.
class ByteRanges {
 public:
  /// The addresses from `begin` up to `end`, without that.
  struct Range {
    uint64_t begin;  ///< The first.
    uint64_t end;    ///< The one after the last.

    /// Whether both are the same.
    bool operator==(const Range&) const = default;
  };

  /// Adds a range.
  void add(Range range) {
    if (!ranges_.empty() && ranges_.back().begin <= range.begin && range.begin <= ranges_.back().end) {
      ranges_.back().end = std::max(ranges_.back().end, range.end);
      return;
    }
    ranges_.push_back(range);
    if (ranges_.size() > 2 * sorted_ + 1024) sort();  // A kernel may visit the same bytes again and again.
  }

  /// Sorts the ranges, and joins those that meet.
  void sort() {
    std::ranges::sort(ranges_, {}, &Range::begin);
    sorted_ = 0;
    for (const Range& range : ranges_) {
      if (sorted_ > 0 && range.begin <= ranges_[sorted_ - 1].end) {
        ranges_[sorted_ - 1].end = std::max(ranges_[sorted_ - 1].end, range.end);
      } else {
        ranges_[sorted_++] = range;
      }
    }
    ranges_.resize(sorted_);
  }

  /// The lowest address of a range that is in the set, if any is.
  [[nodiscard]] std::optional<uint64_t> first_in(Range range) const {
    const auto next = std::ranges::upper_bound(ranges_, range.begin, {}, &Range::end);
    if (next == ranges_.end() || next->begin >= range.end) return std::nullopt;
    return std::max(next->begin, range.begin);
  }

  /// All the ranges.
  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }

 private:
  std::vector<Range> ranges_;
  size_t sorted_ = 0;  ///< How many there were after the last sort().
};

}  // namespace warpschool::sim
