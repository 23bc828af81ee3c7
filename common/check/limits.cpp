/// @file
/// Words the findings.
#include "check/limits.hpp"

#include <fmt/core.h>

#include "check/nvcc.hpp"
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

std::optional<Finding> use_of_cuda_library(const std::vector<Note>& errors) {
  for (const Note& error : errors) {
    if (contains(error.text, "cudaCDP") || contains(error.text, "kernel launch from __device__")) {
      return Finding{.kind = report::Kind::unsupported,
                     .title = "the simulator does not support dynamic parallelism",
                     .notes = {{error.where, "a kernel launches another, or calls the runtime"}},
                     .advice = apology};
    }
    const std::string name = missing_name(error.text);
    if (cuda_library_of(name).empty()) continue;
    return Finding{.kind = report::Kind::unsupported,
                   .title = fmt::format("the simulator does not support {}", cuda_library_of(name)),
                   .notes = {{error.where, fmt::format("`{}` belongs to it", name)}},
                   .advice = apology};
  }
  return std::nullopt;
}

Finding needs_newer_architecture(const Note& evidence) {
  return {
      .kind = report::Kind::unsupported,
      .title = fmt::format("the simulator does not support anything past compute_{}", simulated_architecture),
      .notes = {evidence},
      .advice = fmt::format("This is meant for a newer GPU than the simulated one. {}", apology)};
}

}  // namespace warpschool
