/// @file
/// A libFuzzer target for the PTX and fat binary parsers. docs/architecture.md says how to run it.
#include "sim/tests/unit/parse_everything.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  warpschool::ptx::parse_everything({data, size});
  return 0;
}
