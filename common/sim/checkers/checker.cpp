/// @file
/// Names for threads and memory.
#include "sim/checkers/checker.hpp"

#include <fmt/ranges.h>

#include <set>

#include "report/text.hpp"

namespace warpschool::sim {
namespace {

std::string index_text(Dim3 size, uint64_t number) {
  const Dim3 index = size.index_of(number);
  if (size.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
  return size.y > 1 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

const char* adjective_for(Space space) {
  switch (space) {
    case Space::shared: return "shared ";
    case Space::local: return "local ";
    case Space::constant: return "constant ";
    case Space::managed: return "managed ";
    case Space::pinned: return "pinned ";
    default: return "";
  }
}

/// A buffer has no name at run time, but the line that allocates it usually has one: `cudaMalloc(&sums, ...`.
std::string pointer_named_in(const std::string& line) {
  const size_t ampersand = line.find('&', line.find("cudaMalloc"));
  if (ampersand == std::string::npos) return "";
  const size_t end = line.find_first_of(",)", ampersand);
  return end == std::string::npos ? ""
                                  : fmt::format("`{}` ", line.substr(ampersand + 1, end - ampersand - 1));
}

}  // namespace

std::string thread_name(const Actor& actor, Dim3 grid, Dim3 block) {
  return fmt::format("thread {} of block {}", index_text(block, actor.thread), index_text(grid, actor.block));
}

std::string block_name(uint64_t block, Dim3 grid) { return "block " + index_text(grid, block); }

const char* verb_for(Action action) {
  return action == Action::load ? "reads" : action == Action::store ? "writes" : "atomically updates";
}

size_t element_size(const Label& memory, size_t width) {
  if (memory.element_size != 0) return memory.element_size;
  return width <= sizeof(double) ? width : 0;  // A wider access may be a vector of anything.
}

std::string advice_on_aliases(const Label& memory) {
  const std::set<std::string> names(memory.aliases.begin(), memory.aliases.end());
  if (names.size() < 2) return "";
  return fmt::format(
      "The extern __shared__ arrays `{}` are one: each starts at the first byte of dynamic shared memory. If "
      "they are in use at the same time, declare one, and let a pointer to its second part stand for the "
      "other.",
      fmt::join(names, "` and `"));
}

std::vector<MakeChecker>& checker_makers() {
  static auto* makers = new std::vector<MakeChecker>;  // The runtime may first be used at exit.
  return *makers;
}

std::vector<std::unique_ptr<Checker>> attach_checkers(Diagnostics& diagnostics,
                                                      std::vector<Observer*>& observers) {
  std::vector<std::unique_ptr<Checker>> checkers;
  observers.push_back(&diagnostics);
  for (const MakeChecker make : checker_makers()) {
    if (!checkers.emplace_back(make(diagnostics))->is_wanted()) continue;
    for (Observer* listener : checkers.back()->listeners()) observers.push_back(listener);
  }
  return checkers;
}

report::Note Checker::note(LineId line, std::string text) const {
  if (line == no_line && diagnostics.work() != nullptr) line = diagnostics.work()->line;
  return {diagnostics.locate(line), std::move(text)};
}

report::Note Checker::note(const Actor& actor, std::string text) const {
  report::Note remark = note(actor.line, std::move(text));
  if (const Inspector* inspector = diagnostics.inspector()) remark.variables = inspector->index_of(actor);
  return remark;
}

std::string Checker::advice_on_variables() const {
  const Inspector* inspector = diagnostics.inspector();
  // A lesson's tests choose their own builds.
  return inspector == nullptr || inspector->has_variables() || diagnostics.in_call() ? ""
                                                                                     : how_to_see_variables;
}

std::string Checker::who(const Actor& actor) const {
  if (actor.thread < 0) return actor.call.empty() ? "the host" : actor.call;
  return thread_name(actor, diagnostics.work()->grid, diagnostics.work()->block);
}

std::string Checker::name_of(const Label& memory) const {
  if (memory.is_dynamic) return "dynamic shared memory";
  if (memory.space == Space::local && memory.name.empty()) return "a local array";
  if (!memory.name.empty()) return fmt::format("{}`{}`", adjective_for(memory.space), memory.name);
  const report::Location origin = diagnostics.locate(memory.allocated_at);
  const char* noun = memory.is_cuda_array ? "CUDA array" : "buffer";
  if (origin.line == 0) return fmt::format("a {}{}", adjective_for(memory.space), noun);
  return fmt::format("the {}{} {}from line {} of {}", adjective_for(memory.space), noun,
                     pointer_named_in(report::source_line(origin)), origin.line, origin.file_name());
}

std::string Checker::element_of(const Label& memory, int64_t offset, size_t width) const {
  offset -= static_cast<int64_t>(memory.begin);
  const auto size = static_cast<int64_t>(element_size(memory, width));
  if (memory.is_cuda_array)
    return fmt::format("texel {} of {}", subscripts(memory.extents, offset / size), name_of(memory));
  if (!memory.extents.empty()) {
    const int64_t byte = (offset % size + size) % size;
    return fmt::format("{}{}`{}{}`", byte == 0 ? "" : fmt::format("byte {} of ", byte),
                       adjective_for(memory.space), memory.name,
                       subscripts(memory.extents, (offset - byte) / size));
  }
  if (size == 0 || offset % size != 0) return fmt::format("byte {} of {}", offset, name_of(memory));
  if (memory.name.empty()) return fmt::format("element {} of {}", offset / size, name_of(memory));
  const bool is_scalar = offset == 0 && memory.end == width && memory.element_size == 0;
  if (is_scalar) return name_of(memory);
  return fmt::format("{}`{}[{}]`", adjective_for(memory.space), memory.name, offset / size);
}

std::string Checker::place_of_mbarrier(const Label& memory, uint64_t offset) const {
  return element_of(memory, static_cast<int64_t>(offset), memory.is_dynamic ? 0 : sizeof(uint64_t));
}

}  // namespace warpschool::sim
