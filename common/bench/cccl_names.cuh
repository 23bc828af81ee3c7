/// @file
/// What the tables call CUB and Thrust, whose versions are those of the toolkit's headers.
#pragma once

#include <thrust/version.h>
#include <cub/version.cuh>

#include "bench/peers.hpp"

namespace warpschool::bench {

/// Such as "CUB 3.0".
inline std::string cub_name() { return versioned("CUB", CUB_MAJOR_VERSION, CUB_MINOR_VERSION); }

/// Such as "Thrust 3.0".
inline std::string thrust_name() { return versioned("Thrust", THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION); }

}  // namespace warpschool::bench
