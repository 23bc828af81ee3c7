/// @file
/// Words the findings.
#include "check/limits.hpp"

#include <fmt/core.h>

#include "report/symbols.hpp"
#include "support/strings.hpp"

namespace warpschool {
namespace {

using report::cuda_library_of;
using report::Finding;
using report::Note;

constexpr const char* apology =
    "That is a limit of the simulator, not a fault in your code: run it on a GPU.";

/// The function that the linker missed or the header that the compiler did, if the message is of that kind.
std::string missing_name(const std::string& message) {
  constexpr std::string_view opening = "undefined reference to `";
  if (const size_t at = message.find(opening); at != std::string::npos)
    return message.substr(at + opening.size(), message.rfind('\'') - at - opening.size());
  return message.ends_with(": No such file or directory") ? message.substr(0, message.find(':')) : "";
}

}  // namespace

bool needs_device_runtime(const std::string& error) {
  return contains(error, "cudaCDP") || contains(error, "kernel launch from __device__");
}

std::optional<Finding> use_of_cuda_library(const std::vector<Note>& errors) {
  for (const Note& error : errors) {
    const std::string name = missing_name(error.text);
    if (cuda_library_of(name).empty()) continue;
    const char* exception =
        cuda_library_of(name) == "cuBLAS"
            ? " Only a whole program, under `sim` with -lcublas, can call its plain matrix products."
            : "";
    return Finding{.kind = report::Kind::unsupported,
                   .title = fmt::format("the simulator does not support {}", cuda_library_of(name)),
                   .notes = {{error.where, fmt::format("`{}` belongs to it", name)}},
                   .advice = std::string(apology) + exception};
  }
  return std::nullopt;
}

std::optional<Finding> launch_from_device(const std::vector<Note>& errors) {
  for (const Note& error : errors) {
    if (!needs_device_runtime(error.text)) continue;
    return Finding{
        .kind = report::Kind::unsupported,
        .title = "a lesson's answer cannot use dynamic parallelism",
        .notes = {{error.where, "a kernel launches another, or calls the runtime"}},
        .advice = "That needs -rdc=true, which only a whole program gets, under `./warpschool sim`."};
  }
  return std::nullopt;
}

Finding past_every_card(const std::string& architecture) {
  return {.kind = report::Kind::unsupported,
          .title = fmt::format("the simulator does not support compute_{}", architecture),
          .notes = {{{},
                     fmt::format("its newest card, `{}`, runs nothing past compute_{}", newest_card.name,
                                 architecture_of(newest_card))}},
          .advice = fmt::format(
              "If the code needs nothing newer, build it with -arch=sm_{}. If it does, run it on a GPU.",
              architecture_of(newest_card))};
}

Finding needs_newer_card(const Note& error, const std::string& built_for, const Card& needed,
                         bool is_program) {
  const std::string architecture = architecture_of(needed);
  const std::string cure =
      is_program ? fmt::format("Build it with -arch=sm_{}, and it runs on that card.", architecture)
                 : fmt::format(
                       "Add --card {} to run it there. To run on both, put it behind `#if __CUDA_ARCH__ >= "
                       "{}0`, with a portable path beside it.",
                       needed.name, needed.compute_capability);
  return {.kind = report::Kind::unsupported,
          .title = fmt::format("the code needs a newer GPU than compute_{}", built_for),
          .notes = {error},
          .advice = fmt::format("It compiles for the simulator's card `{}`. {}", needed.name, cure)};
}

}  // namespace warpschool
