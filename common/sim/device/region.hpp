/// @file
/// A region: one allocation or one variable, with its bytes and the knowledge of which are defined.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/device/lines.hpp"
#include "sim/device/zeroed_array.hpp"

namespace warpschool::sim {

/// Where memory lives.
enum class Space : uint8_t {
  generic,   ///< For an instruction: wherever its address points.
  global,    ///< From cudaMalloc, or a `__device__` variable.
  managed,   ///< Both the host and kernels can use it.
  pinned,    ///< Host memory that kernels can use.
  constant,  ///< A `__constant__` variable, or a kernel's parameters.
  shared,    ///< One block's.
  local,     ///< One thread's.
};

/// What a test harness says a buffer is for.
enum class Role : uint8_t { none, input, output };

/// Says whether a byte of memory, or a lane of a register, holds a defined value; and if not, why not.
/// Values from `first_origin` on name an entry of Origins.
using Taint = uint16_t;
inline constexpr Taint never_written = 0;  ///< Fresh memory.
inline constexpr Taint defined = 1;        ///< A proper value.
inline constexpr Taint first_origin = 2;   ///< The lowest taint that names an origin.
inline constexpr Taint masked = 0x4000;    ///< Added while its last use was an `and` with a constant.
inline constexpr Taint computed = 0x8000;  ///< Added once arithmetic has used the undefined value.

/// What a finding needs in order to name a region, even one that is gone.
struct Label {
  Space space = Space::global;    ///< Where it lives.
  std::string name;               ///< Empty for a buffer that only has an address.
  LineId allocated_at = no_line;  ///< The line that allocated it.
  size_t element_size = 0;        ///< In bytes; 0 when unknown.
  size_t begin = 0;         ///< The offset of the first byte that may be used. Before it lies a guard band.
  size_t end = 0;           ///< The offset after the last byte that may be used.
  bool is_dynamic = false;  ///< Shared memory whose size the launch gives.
  std::vector<size_t> extents;  ///< {32, 33} for `tile[32][33]`; empty for one dimension, or when unknown.
};

/// One allocation or variable.
class Region {
 public:
  /// Makes a region of never-written bytes. A local one has `size` bytes for each lane, one after another.
  Region(Label described_as, size_t bytes);

  /// Makes a region of host memory, which the caller owns. The host's stores cannot be seen, so all its
  /// bytes count as defined.
  Region(Label described_as, size_t bytes, uint8_t* host_memory);

  /// The taint of each byte, or null while all are defined.
  [[nodiscard]] Taint* taints() const { return all_defined_ ? nullptr : taints_.data(); }

  /// The taint of a value: defined if any of its bytes is, because the rest may be a struct's padding.
  [[nodiscard]] Taint taint_of(size_t offset, size_t bytes) const;

  /// Gives some bytes a taint.
  void set_taint(size_t offset, size_t bytes, Taint taint);

  /// Makes every byte never written again.
  void forget() { set_taint(0, stored_bytes(), never_written); }

  /// Gives the bytes back to the system. The region stays, to explain a later use of its address.
  void release(LineId line);

  Label label;                   ///< How findings name it.
  size_t size;                   ///< In bytes, guard bands included.
  uint64_t address = 0;          ///< Of its first byte, as a generic pointer.
  uint8_t* data = nullptr;       ///< Its bytes.
  Role role = Role::none;        ///< Set by a test harness.
  bool is_variable = false;      ///< Declared in the source and not allocated, so it cannot be freed.
  bool owns_host_pages = false;  ///< Its bytes are on host pages that Memory mapped for it alone.
  bool is_freed = false;         ///< Whether release() was called.
  LineId freed_at = no_line;     ///< The line that freed it.

 private:
  [[nodiscard]] size_t stored_bytes() const;

  ZeroedArray<uint8_t> bytes_;
  ZeroedArray<Taint> taints_;
  bool all_defined_ = false;
};

}  // namespace warpschool::sim
