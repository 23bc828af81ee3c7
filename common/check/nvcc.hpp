/// @file
/// Builds checked code with the real nvcc, and turns a failure into a finding.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "check/program_words.hpp"
#include "check/submission.hpp"
#include "report/finding.hpp"

namespace warpschool {

/// What code is built for.
struct Target {
  bool debug = false;          ///< Whether to use `-G`, under which no optimisation can erase a fault.
  int gpu_architecture = 0;    ///< Such as 90 for a real GPU; 0 for the lesson's simulated card.
  bool lists_headers = false;  ///< Whether build_library() fills Build::header_list. That bypasses the cache.
};

/// What came of running nvcc.
struct Build {
  std::filesystem::path product;           ///< The library or program.
  std::optional<report::Finding> failure;  ///< Why there is none: a compile error, or something unsupported.
  std::vector<report::Note> warnings;      ///< They never fail a build.
  std::filesystem::path device_code;       ///< If named, the simulator runs this in place of the product's.
  std::filesystem::path debug_build;       ///< If named, the simulator takes the shapes of arrays from this.
  std::filesystem::path header_list;       ///< If named and there, all that was included, as a rule for make.
  std::optional<report::Note> serialized_wgmma;  ///< The warning, if ptxas has put a wait after each.
};

/// Builds an answer into a shared library for a lesson's runner. It holds no CUDA runtime, and so
/// calls the one that the runner has. For a GPU, `unsupported` means that the answer needs another card.
/// @param submission The answer.
/// @param target     What to build it for.
/// @param folder     An empty folder to work in.
/// @param stop       Ends the build early; the result then means nothing.
Build build_library(const Submission& submission, Target target, const std::filesystem::path& folder,
                    const std::stop_token& stop);

/// Builds only the optimised device code of an answer, for the simulator, in a third of the time. The result
/// has no product: give it that of another build, since the host's side is the same in all.
Build build_device_code(const Submission& submission, const std::filesystem::path& folder,
                        const std::stop_token& stop);

/// Only preprocesses an answer. The result has a list of headers, and no product.
/// @param submission The answer.
/// @param folder     An empty folder to work in.
Build list_headers(const Submission& submission, const std::filesystem::path& folder);

/// What ptxas says of each kernel of an answer when it builds them for a real GPU, such as 90 for an H100.
std::string resource_usage(const Submission& submission, int architecture);

/// The same for each kernel of a whole program. With separate compilation, nvlink has the last word on each.
std::string resource_usage(const ProgramWords& program, int architecture);

/// Builds a whole program against the simulator.
/// @param program Its sources and flags.
/// @param folder  An empty folder to work in.
Build build_program(const ProgramWords& program, const std::filesystem::path& folder);

/// Builds a program's sources into a shared library, whose functions another process calls.
/// @param program          Its sources and flags. They need no `main`.
/// @param gpu_architecture Such as 90 for a real GPU; 0 for the simulator.
/// @param folder           An empty folder to work in.
Build build_shared_library(const ProgramWords& program, int gpu_architecture,
                           const std::filesystem::path& folder);

}  // namespace warpschool
