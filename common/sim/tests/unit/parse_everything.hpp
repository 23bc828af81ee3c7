/// @file
/// The parsers' whole job on bytes of unknown origin, for the tests and the fuzzer.
#pragma once

#include "sim/ptx/fatbin.hpp"
#include "sim/ptx/parser.hpp"

namespace warpschool::ptx {

/// Parses a fat binary or PTX text with every function's body, and returns whether that succeeded.
/// Anything but success or a ParseError is a fault.
inline bool parse_everything(std::string_view bytes) {
  try {
    const bool is_fatbin = bytes.starts_with("\x50\xed");
    for (const Function& function : parse_module(is_fatbin ? find_ptx(bytes) : bytes).functions)
      parse_body(function.body);
    return true;
  } catch (const ParseError&) {
    return false;
  }
}

}  // namespace warpschool::ptx
