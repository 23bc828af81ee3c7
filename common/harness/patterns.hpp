/// @file
/// Looks for what the faulty values of an output have in common, since that often names the bug.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace warpschool::harness {

/// The values of one output that are at fault.
struct Faults {
  const Problem& problem;       ///< The call.
  const Array& output;          ///< The output, with what it should hold.
  const Values& got;            ///< What it holds.
  std::vector<size_t> indices;  ///< Where the two differ, in rising order; never empty.
};

/// Something that all the faults share.
struct Pattern {
  std::string remark;  ///< What it is, such as "they are the last 3, from index 256 on".
  std::string advice;  ///< What commonly causes it, in whole sentences; may be empty.
};

/// A place in a matrix.
struct Cell {
  size_t row;     ///< Counted from 0.
  size_t column;  ///< Counted from 0.
};

/// Where an index lies, if the array is a matrix.
std::optional<Cell> cell_of(const Array& array, size_t index);

/// The inputs that have one value for each value of this output.
std::vector<const Array*> parallel_inputs(const Problem& problem, const Array& output);

/// A pattern in where the faults lie: the tail, some lanes of every warp, whole columns, and so on.
std::optional<Pattern> pattern_of_places(const Faults& faults);

/// A pattern in the faulty values: NaN, zero, the input unchanged, a constant factor, and so on.
std::optional<Pattern> pattern_of_values(const Faults& faults);

}  // namespace warpschool::harness
