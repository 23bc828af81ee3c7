/// @file
/// Sets and searches ranges of taints, a word of bits at a time.
#include "sim/device/taint_map.hpp"

#include <algorithm>

namespace warpschool::sim {

Taint TaintMap::of_value(size_t offset, size_t bytes) const {
  for (size_t byte = offset; byte < offset + bytes; ++byte) {
    if (is_defined(byte)) return defined;
  }
  return at(offset);
}

size_t TaintMap::end_of_run(size_t offset, size_t end) const {
  if (is_all_defined()) return end;
  const Taint taint = at(offset);
  if (taint != defined && may_have_origins()) {
    while (offset < end && at(offset) == taint) ++offset;
    return offset;
  }
  const uint64_t like_the_first = taint == defined ? UINT64_MAX : 0;
  for (; offset < end; offset += word_bits - offset % word_bits) {
    const uint64_t unlike = (bits_[offset / word_bits] ^ like_the_first) >> offset % word_bits;
    if (unlike != 0) return std::min<size_t>(end, offset + std::countr_zero(unlike));
  }
  return end;
}

void TaintMap::set(size_t offset, size_t bytes, Taint taint) {
  if (size_ == 0 || (taint == defined && is_all_defined())) return;
  if (bytes == size_ && taint == never_written) return forget();
  if (bytes == size_ && taint == defined) {
    undefined_bytes_ = 0;
    bits_are_stale_ = true;
    origins_ = {};
    return;
  }
  if (bits_are_stale_) std::fill_n(bits_.data(), word_count(), UINT64_MAX);
  bits_are_stale_ = false;

  if (taint >= first_origin && !may_have_origins()) origins_ = ZeroedArray<Taint>(size_);
  if (taint != defined && may_have_origins()) std::fill_n(&origins_[offset], bytes, taint);
  while (bytes > 0) {
    const size_t word = offset / word_bits;
    const size_t count = std::min(bytes, word_bits - offset % word_bits);
    const uint64_t mask = UINT64_MAX >> (word_bits - count) << offset % word_bits;
    if (taint == defined) {
      define_in_word(word, mask);
    } else {
      undefined_bytes_ += std::popcount(mask & bits_[word]);
      bits_[word] &= ~mask;
    }
    offset += count;
    bytes -= count;
  }
}

void TaintMap::copy(size_t offset, const TaintMap& from, size_t from_offset, size_t bytes) {
  for (const size_t from_end = from_offset + bytes; from_offset < from_end;) {
    const size_t length = from.end_of_run(from_offset, from_end) - from_offset;
    set(offset, length, from.at(from_offset));
    offset += length;
    from_offset += length;
  }
}

void TaintMap::forget() {
  if (undefined_bytes_ != size_) std::fill_n(bits_.data(), word_count(), 0);
  undefined_bytes_ = size_;
  bits_are_stale_ = false;
  origins_ = {};
}

}  // namespace warpschool::sim
