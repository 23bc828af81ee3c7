/// @file
/// Builds a lesson's benchmark and its contenders, and runs them on the GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/figures.hpp"
#include "cli/checking/submission.hpp"

namespace warpschool::cli {

/// What to time.
struct RacePlan {
  std::vector<std::string> sets;  ///< Each a name of a set of shapes, or one shape.
  uint64_t samples = 0;           ///< Calls to time; 0 to go by how long one takes.
  bool with_torch = false;        ///< Whether PyTorch and torch.compile take part.
};

/// Whether the lesson has a bench.cu.
bool has_benchmark(const Lesson& lesson);

/// The lesson's files in solutions/, from the foot of the ladder up.
std::vector<std::filesystem::path> ladder_of(const Lesson& lesson);

/// Builds the lessons' benchmarks for the GPU that is there.
/// @throws Error if Google Benchmark is missing, or the build fails.
void build_benchmarks(const std::vector<Lesson>& lessons);

/// Times the copy, the peers, the reference and the ladder.
/// @param lesson Its benchmark must have been built.
/// @param answer A further contender, which must have passed the lesson's tests.
/// @param plan   On which shapes, and how.
std::vector<bench::Result> race(const Lesson& lesson, const std::optional<Submission>& answer,
                                const RacePlan& plan);

/// Gives the student a result with this problem, and no time, on each shape where they have none.
void mark_missing(std::vector<bench::Result>& results, const std::string& problem);

}  // namespace warpschool::cli
