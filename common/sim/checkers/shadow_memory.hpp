/// @file
/// The recent accesses to each place of a region, which the race checker compares new ones with.
#pragma once

#include <algorithm>

#include "sim/device/events.hpp"
#include "sim/sync/vector_clocks.hpp"

namespace warpschool::sim {

/// Which other accesses an access may overlap with in time.
enum class Strength : uint8_t {
  plain,            ///< None.
  volatile_shared,  ///< Atomics. Not its like, or code that counts on a warp's lockstep would pass.
  block,            ///< Strong ones of its own block.
  device,           ///< All strong ones.
};

/// One access by one thread, in 64 bits. The time is in the top ones, so later stamps are larger. 0 is none.
struct AccessRecord {
  /// The lowest stamp of a time.
  static constexpr uint64_t first_at(Time time) { return time << time_shift; }

  /// The stamp of an access.
  static AccessRecord of(Time time, int thread, LineId line, Strength strength, bool writes,
                         bool trusts_warp) {
    return {first_at(time) | uint64_t{line} << line_shift |
            static_cast<uint64_t>(strength) << strength_shift | uint64_t{trusts_warp} << trust_shift |
            uint64_t{writes} << thread_bits | thread};
  }

  /// When.
  [[nodiscard]] Time time() const { return bits >> time_shift; }
  /// Who.
  [[nodiscard]] int thread() const { return static_cast<int>(bits % (1 << thread_bits)); }
  /// What.
  [[nodiscard]] bool writes() const { return (bits >> thread_bits & 1) != 0; }
  /// How.
  [[nodiscard]] Strength strength() const { return static_cast<Strength>(bits >> strength_shift & 3); }
  /// Where.
  [[nodiscard]] LineId line() const { return (bits >> line_shift) % (1 << line_id_bits); }
  /// See Access::trusts_warp.
  [[nodiscard]] bool trusts_warp() const { return (bits >> trust_shift & 1) != 0; }

  uint64_t bits;  ///< All of those.

 private:
  static constexpr int thread_bits = 10;
  static constexpr int trust_shift = thread_bits + 1;
  static constexpr int strength_shift = trust_shift + 1;
  static constexpr int line_shift = strength_shift + 2;
  static constexpr int time_shift = line_shift + line_id_bits;
};

/// Three stamps for each cell of a region: the last write, and two other accesses that nothing later covers.
/// A cell is four bytes until a narrower access splits them all.
class ShadowMemory {
 public:
  /// Starts with no accesses to a region of this size.
  explicit ShadowMemory(size_t bytes) : bytes_(bytes) {
    for (auto& plane : planes_) plane = ZeroedArray<AccessRecord>(cell_count(cell_shift_));
  }

  /// Makes the cells small enough for accesses whose offsets and lengths are all multiples of `alignment`.
  void fit(size_t alignment) {
    const int shift = std::countr_zero(alignment);
    if (shift >= cell_shift_) return;
    for (auto& plane : planes_) {
      ZeroedArray<AccessRecord> finer(cell_count(shift));
      for (size_t cell = 0; cell < cell_count(shift); ++cell) {
        if (const AccessRecord stamp = plane[cell >> (cell_shift_ - shift)]; stamp.bits != 0)
          finer[cell] = stamp;
      }
      plane = std::move(finer);
    }
    cell_shift_ = shift;
  }

  /// A cell is 2 to this power bytes.
  [[nodiscard]] int cell_shift() const { return cell_shift_; }
  /// Each cell's last write.
  [[nodiscard]] AccessRecord* writes() const { return planes_[0].data(); }
  /// Each cell's first or second other access.
  [[nodiscard]] AccessRecord* others(int n) const { return planes_[1 + n].data(); }

 private:
  [[nodiscard]] size_t cell_count(int shift) const { return (bytes_ >> shift) + 1; }

  size_t bytes_;
  int cell_shift_ = 2;
  std::array<ZeroedArray<AccessRecord>, 3> planes_;  ///< Apart, so that those that stay empty take no memory.
};

}  // namespace warpschool::sim
