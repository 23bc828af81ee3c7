/// @file
/// The parsers' whole job on bytes of unknown origin, for the tests and the fuzzer.
#pragma once

#include "sim/ptx/cubin.hpp"
#include "sim/ptx/declared_arrays.hpp"
#include "sim/ptx/fatbin.hpp"
#include "sim/ptx/parser.hpp"

namespace warpschool::ptx {

/// Parses a fat binary or PTX text with every function's body, and returns whether that succeeded.
/// Anything but success or a ParseError is a fault.
inline bool parse_everything(std::string_view bytes) {
  try {
    const bool is_fatbin = bytes.starts_with("\x50\xed");
    if (is_fatbin) register_counts(find_cubin(bytes, 75));
    const Module module = parse_module(is_fatbin ? find_ptx(bytes, 75).text : bytes);
    for (const Function& function : module.functions) parse_body(function.body);
    declared_arrays(module);
    return true;
  } catch (const ParseError&) {
    return false;
  }
}

}  // namespace warpschool::ptx
