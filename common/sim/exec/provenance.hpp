/// @file
/// Follows which shared variable each address was derived from.
///
/// Shared variables lie side by side, so an address alone cannot tell an overrun of one from a right access
/// to the next. Each lane of a register that may hold a shared address therefore has a Provenance beside its
/// value, and an access is checked against the variable that this names. A generic pointer has bits to spare,
/// and carries its provenance in those, through memory and calls too: see shared_pointer().
#pragma once

#include "sim/exec/step.hpp"
#include "sim/ptx/syntax.hpp"

namespace warpschool::sim {

/// How a statement's result gets its provenance.
ProvenanceRule provenance_rule_of(const ptx::Statement& statement);

/// Finds the registers that may ever hold a shared address, and gives every instruction that writes none of
/// them ProvenanceRule::skip. Most instructions thus pay nothing.
/// @return For each register of the frame, whether it is one of those.
std::vector<bool> prune_provenance_rules(Function& function);

/// Sets the provenance of an instruction's outputs. Call it before the instruction runs.
void follow_provenance(const Step& step);

}  // namespace warpschool::sim
