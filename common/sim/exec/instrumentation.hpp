/// @file
/// Adds statements to a `-G` build, for faults that the machine's own instructions do not show.
///
/// Unoptimised code still has the shape of its source: each subscript is an addition of its own, each
/// `return` is a branch, and each call is a call. instructions/instrumentation.cpp runs what is added.
#pragma once

#include "sim/exec/program.hpp"

namespace warpschool::sim {

/// Adds these statements to a function of a `-G` build:
///
/// - `check_row [address], row, bytes` before an access to `tile[y][x]`, with the address and size of
/// `tile[y]`.
/// - `note_return loop` before a `return`, with the label of the outermost loop around it, if there is one.
/// - `start_copy to, from, bytes, zeros`, `commit_copies` and `wait_for_copies newest` after a call of
///   `__pipeline_memcpy_async`, `__pipeline_commit` and `__pipeline_wait_prior`, with its arguments.
/// - `wait_for_all_copies` after `__pipeline_arrive_on`, since the barrier that it names is not followed.
void instrument(ptx::Body& body, const Unit& unit);

}  // namespace warpschool::sim
