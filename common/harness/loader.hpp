/// @file
/// Loads the checked code.
#pragma once

#include <string>

#include "report/finding.hpp"

namespace warpschool::harness {

/// Loads a shared library, for good, and returns its solve(). If the checked code is why that fails, records
/// a finding and returns null; for any other reason, gives up.
void* load_solve(const std::string& library);

/// What it means that the checked code uses a symbol that nothing defines.
/// @param symbol       As the linker spells it.
/// @param on_simulator Whether the simulator stands in for CUDA, and so may be what lacks it.
report::Finding missing_symbol(const std::string& symbol, bool on_simulator);

}  // namespace warpschool::harness
