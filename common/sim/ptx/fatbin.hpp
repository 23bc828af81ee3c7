/// @file
/// Finds the PTX in a fat binary, the container in which nvcc embeds device code in a program.
#pragma once

#include <string_view>

namespace warpschool::ptx {

/// The bytes of the fat binary that starts at `start`, going by the size in its header.
std::string_view fatbin_at(const void* start);

/// The bytes of a library's file from its first fat binary on, or none if it holds none.
std::string_view first_fatbin_in(std::string_view library);

/// One architecture's PTX.
struct PtxEntry {
  int architecture = 0;   ///< 90 for compute_90 and for compute_90a.
  std::string_view text;  ///< The module.
};

/// The PTX that a card of this compute capability would take: the newest that it can run, and compute_90a
/// before compute_90. If it can run none, the oldest.
/// @throws ParseError if the bytes are damaged, or hold no PTX, or only compressed PTX.
PtxEntry find_ptx(std::string_view fatbin, int compute_capability);

/// The machine code for an architecture, such as 75; empty if the fat binary has none, or only compressed.
/// @throws ParseError if the bytes are damaged.
std::string_view find_cubin(std::string_view fatbin, int architecture);

}  // namespace warpschool::ptx
