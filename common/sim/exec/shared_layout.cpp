/// @file
/// Finds the shared variables that a kernel can reach, and gives them their offsets.
#include "sim/exec/shared_layout.hpp"

#include <algorithm>

#include "sim/exec/program.hpp"

namespace warpschool::sim {
namespace {

size_t rounded_up(size_t offset, size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace

SharedLayout::SharedLayout(Program& program, Function& kernel) {
  std::set<uint32_t> named;
  for (const Function* function : program.reachable_from(kernel))
    named.insert(function->shared_addresses.begin(), function->shared_addresses.end());
  std::map<size_t, size_t> entry_of;  // By the variable's number, which counts declarations.
  for (const uint32_t address : named) entry_of[program.shared_addresses[address].variable];

  const size_t reserved = program.device().spec.reserved_shared_bytes;
  size_t end = reserved;
  SharedVariable dynamic{{.space = Space::shared, .is_dynamic = true}};
  for (auto& [number, entry] : entry_of) {
    const SharedVariable& variable = program.shared_variables[number];
    if (variable.is_reserved) entries.push_back({variable, static_cast<uint32_t>(reserved / 2)});
  }
  for (auto& [number, entry] : entry_of) {
    const SharedVariable& variable = program.shared_variables[number];
    if (variable.is_reserved) continue;
    if (variable.label.is_dynamic) {
      dynamic.alignment = std::max(dynamic.alignment, variable.alignment);
      dynamic.label.aliases.push_back(variable.label.name);
      continue;
    }
    entry = entries.size();
    entries.push_back({variable, static_cast<uint32_t>(rounded_up(end, variable.alignment))});
    end = entries.back().offset + variable.label.end;
  }
  if (!dynamic.label.aliases.empty()) {
    end = rounded_up(end, dynamic.alignment);
    entries.push_back({dynamic, static_cast<uint32_t>(end)});
  }
  static_bytes = end - reserved;

  addresses.resize(named.empty() ? 0 : *named.rbegin() + 1);
  for (const uint32_t address : named) {
    const auto [number, offset] = program.shared_addresses[address];
    const size_t entry =
        program.shared_variables[number].label.is_dynamic ? entries.size() - 1 : entry_of[number];
    addresses[address].broadcast(entries[entry].offset + offset);
    addresses[address].provenance.fill(provenance_of_entry(entry));
  }
}

size_t SharedLayout::entry_for(uint32_t offset, Provenance provenance) const {
  if (provenance != no_provenance && provenance != mixed_provenance && provenance <= entries.size())
    return provenance - 1;
  const auto after = std::ranges::upper_bound(entries, without_rank(offset), {}, &Entry::offset);
  return after == entries.begin() ? entries.size() : after - entries.begin() - 1;
}

}  // namespace warpschool::sim
