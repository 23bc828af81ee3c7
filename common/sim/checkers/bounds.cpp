/// @file
/// Accesses outside their array, and accesses that are not aligned.
#include <fmt/ranges.h>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

const char* overrun_advice(const Label& memory, Action action) {
  if (memory.is_dynamic) {
    return "The third argument of the launch gives the size of dynamic shared memory, in bytes and not in "
           "elements.";
  }
  if (memory.space == Space::shared) {
    return "On a GPU this lands in whichever shared variable comes next. Is the array as long as the largest "
           "index that any thread of the block forms?";
  }
  if (memory.space == Space::local)
    return "On a GPU this lands in the thread's other variables. Check the index against the array's length.";
  if (action == Action::load) {
    return "A GPU often lets this pass and returns whatever lies there, until one day the address is not "
           "mapped. The check on the index must come before the read, even if the value is thrown away.";
  }
  return "A GPU often lets this pass and damages whatever lies there. Which threads have no element of their "
         "own, and is the buffer's size given in bytes?";
}

/// "32 by 33 elements", "100 elements" or "7 bytes", for elements of this size.
std::string extent_of(const Label& memory, size_t size) {
  if (!memory.extents.empty()) return fmt::format("{} elements", fmt::join(memory.extents, " by "));
  const size_t bytes = memory.end - memory.begin;
  return size != 0 && bytes % size == 0 ? counted(bytes / size, "element") : counted(bytes, "byte");
}

class Bounds : public Checker {
 public:
  using Checker::Checker;

  void on_bad_access(const BadAccess& bad) override {
    if (bad.reason == BadAccess::Reason::outside) report_overrun(bad, bad.region->label);
    if (bad.reason == BadAccess::Reason::misaligned) report_misalignment(bad, bad.region->label);
  }

 private:
  void report_overrun(const BadAccess& bad, const Label& memory) {
    const auto offset = static_cast<int64_t>(bad.address - bad.region->address);
    const size_t size = element_size(memory, bad.width);
    const std::string width = bad.width != size ? counted(bad.width, "byte") + " at " : "";
    diagnostics.add(
        {Kind::out_of_bounds,
         fmt::format("{} {} {}", bad.action == Action::load ? "read" : "write",
                     offset < static_cast<int64_t>(memory.begin) ? "before the start of" : "past the end of",
                     name_of(memory)),
         {note(bad.actor.line,
               fmt::format("{} {} {}{}, but it has only {}", who(bad.actor), verb_for(bad.action), width,
                           element_of(memory, offset, bad.width), extent_of(memory, size)))},
         overrun_advice(memory, bad.action)});
  }

  void report_misalignment(const BadAccess& bad, const Label& memory) {
    const auto offset = static_cast<int64_t>(bad.address - bad.region->address);
    diagnostics.add(
        {Kind::misaligned,
         fmt::format("misaligned {}-byte access to {}", bad.width, name_of(memory)),
         {note(bad.actor.line,
               fmt::format("{} {} {} bytes at {}, which lies {} past a multiple of {}", who(bad.actor),
                           verb_for(bad.action), bad.width, element_of(memory, offset, bad.width),
                           counted(bad.address % bad.width, "byte"), bad.width))},
         "A GPU moves a value only at an address that is a multiple of its size, and otherwise ends the "
         "kernel. Before casting a pointer to a wider type, make sure that its offset is such a multiple."});
  }
};

const RegisterChecker<Bounds> bounds;

}  // namespace
}  // namespace warpschool::sim
