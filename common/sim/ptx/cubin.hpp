/// @file
/// Reads a cubin, the ELF file of machine code that ptxas makes of PTX. Only that says how many registers a
/// kernel needs, since PTX has as many as it likes.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warpschool::ptx {

/// The registers that each thread of a kernel needs, by the kernel's mangled name.
using RegisterCounts = std::map<std::string, int>;

/// The counts in a cubin. There are none if it cannot be read: a kernel runs just as well without.
RegisterCounts register_counts(std::string_view cubin);

}  // namespace warpschool::ptx
