/// @file
/// What the race detector remembers of one access.
#pragma once

#include "sim/device/events.hpp"
#include "sim/sync/vector_clocks.hpp"

namespace warpschool::sim {

/// Which other accesses an access may overlap with in time.
enum class Strength : uint8_t {
  plain,          ///< None.
  only_volatile,  ///< Atomics, but not its like. Else a volatile `+=`, and a warp that counts on lockstep,
                  ///< would pass.
  block,          ///< Strong ones of its own block.
  device,         ///< All strong ones.
};

/// One access by one thread, in 64 bits. The time is in the top ones, so later records are larger. 0 is none.
struct AccessRecord {
  static constexpr int thread_bits = 10;                             ///< The lowest bits hold the thread.
  static constexpr uint64_t write_bit = uint64_t{1} << thread_bits;  ///< Set for a write.
  static constexpr uint64_t thread_mask = write_bit - 1;             ///< The thread's bits.

  /// The lowest record of a time.
  static constexpr uint64_t first_at(Time time) { return time << time_shift; }

  /// The record of an access.
  static AccessRecord of(Time time, int thread, LineId line, Strength strength, bool writes,
                         bool trusts_warp) {
    return {first_at(time) | uint64_t{line} << line_shift |
            static_cast<uint64_t>(strength) << strength_shift | uint64_t{trusts_warp} << trust_shift |
            uint64_t{writes} << thread_bits | thread};
  }

  /// When.
  [[nodiscard]] Time time() const { return bits >> time_shift; }
  /// Who.
  [[nodiscard]] int thread() const { return static_cast<int>(bits & thread_mask); }
  /// What.
  [[nodiscard]] bool writes() const { return (bits & write_bit) != 0; }
  /// How.
  [[nodiscard]] Strength strength() const { return static_cast<Strength>(bits >> strength_shift & 3); }
  /// Where.
  [[nodiscard]] LineId line() const { return (bits >> line_shift) % (1 << line_id_bits); }
  /// See Access::trusts_warp.
  [[nodiscard]] bool trusts_warp() const { return (bits >> trust_shift & 1) != 0; }

  uint64_t bits;  ///< All of those.

 private:
  static constexpr int trust_shift = thread_bits + 1;
  static constexpr int strength_shift = trust_shift + 1;
  static constexpr int line_shift = strength_shift + 2;
  static constexpr int time_shift = line_shift + line_id_bits;
};

}  // namespace warpschool::sim
