/// @file
/// What one kernel launch did, as data.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace warpschool::report {

/// The counts for one launch.
struct Launch {
  std::string kernel;                        ///< Its name without namespace, template or parameters.
  std::map<std::string, uint64_t> counters;  ///< By name, such as "global_load_sectors".
};

}  // namespace warpschool::report
