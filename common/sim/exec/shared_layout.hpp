/// @file
/// Where a kernel's shared variables lie.
///
/// They lie where ptxas puts them: one after another in the order of their declarations, each at its declared
/// alignment, and dynamic shared memory last. Programs compute with these offsets, and whether a cast to a
/// wider type is aligned depends on them. provenance.hpp says how an overrun into a neighbour is still seen.
#pragma once

#include <string>
#include <vector>

#include "sim/exec/instruction.hpp"

namespace warpschool::sim {

class Program;
struct Function;

/// A `__shared__` variable as it is declared.
struct SharedVariable {
  Label label;               ///< Label::end is its size.
  size_t alignment = 1;      ///< In bytes.
  bool is_reserved = false;  ///< It lies in what CUDA keeps at the start of each block's shared memory.
};

/// One kernel's shared memory.
struct SharedLayout {
  /// A variable in its place.
  struct Entry {
    SharedVariable variable;  ///< What it is.
    uint32_t offset = 0;      ///< Where it starts.
  };

  /// Lays out the variables of the kernel and of all functions that it may call, which are decoded for that.
  /// @throws ptx::ParseError
  SharedLayout(Program& program, Function& kernel);

  /// The entry that an address belongs to: the one that its provenance names or, if that names none, the last
  /// that starts at or before it. Returns `entries.size()` if there is none.
  [[nodiscard]] size_t entry_for(uint32_t offset, Provenance provenance) const;

  std::vector<Entry> entries;  ///< By offset. All `extern __shared__` arrays share the last.
  size_t static_bytes = 0;     ///< All but dynamic shared memory, with its padding.
  Registers addresses;         ///< The registers of Bank::shared.
};

/// The provenance of an address that was derived from this entry of a layout.
constexpr Provenance provenance_of_entry(size_t entry) {
  return entry + 1 < mixed_provenance ? static_cast<Provenance>(entry + 1) : mixed_provenance;
}

}  // namespace warpschool::sim
