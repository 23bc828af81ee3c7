/// @file
/// The exceptions which say that the simulator cannot do something, and not that the program is wrong.
#pragma once

#include <fmt/format.h>

#include <optional>

#include "report/journal.hpp"
#include "sim/exec/program.hpp"

namespace warpschool::sim {

/// Calls a function, and returns what the simulator lacked for it, if anything. Other exceptions pass.
template <class Body>
std::optional<std::string> lack_in(const Body& body) {
  try {
    body();
    return std::nullopt;
  } catch (const Unsupported& lack) {
    return lack.what();
  } catch (const ptx::ParseError& error) {
    return fmt::format("this program's device code: {}", error.what());
  } catch (const std::bad_alloc&) {
    report::record_out_of_memory();
    return "a problem of this size in this machine's memory";
  }
}

}  // namespace warpschool::sim
