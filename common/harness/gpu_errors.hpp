/// @file
/// A real GPU's error codes as findings.
#pragma once

#include <cuda_runtime_api.h>

#include "report/finding.hpp"

namespace warpschool::harness {

/// What an error that was pending after solve() means. A GPU gives a code and no line.
report::Finding finding_for(cudaError_t error);

}  // namespace warpschool::harness
