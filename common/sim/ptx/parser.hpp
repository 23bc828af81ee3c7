/// @file
/// Parses PTX text. Both functions throw ParseError for text that they cannot read.
#pragma once

#include "sim/ptx/syntax.hpp"

namespace warpschool::ptx {

/// Parses a module, all but its functions' bodies. The text must outlive the module.
Module parse_module(std::string_view text);

/// Parses a Function::body.
Body parse_body(std::string_view text);

}  // namespace warpschool::ptx
