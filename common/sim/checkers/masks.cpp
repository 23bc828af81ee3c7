/// @file
/// Shuffles, votes and `__syncwarp` with a mask that does not match the lanes that call them; and
/// instructions for a whole warp, such as `mma`, that only a part of one runs.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class Masks : public Checker {
 public:
  using Checker::Checker;

  void on_mask_fault(const MaskFault& fault) override {
    if (fault.is_aligned) return report_partial_warp(fault);
    const std::string caller = fmt::format("{}, lane {}, gives the mask {:#010x}", who(fault.actor),
                                           fault.actor.thread % warp_size, fault.mask);
    if (fault.awaited.thread < 0) {
      return diagnostics.add(
          {Kind::warp_mask,
           fmt::format("{} by a lane outside its own mask", fault.operation),
           {note(fault.actor.line, caller + ", in which its own bit is clear")},
           "The mask names all lanes that take part: those that give a value as well as "
           "those that take one. Each of them must make the call, and no other lane may."});
    }
    const char* place = fault.awaited_at_barrier ? "at this barrier" : "here, with another operation or mask";
    diagnostics.add(
        {Kind::warp_mask,
         fmt::format("{} names a lane that never comes", fault.operation),
         {note(fault.actor.line,
               fmt::format("{} and waits for lane {}", caller, fault.awaited.thread % warp_size)),
          note(fault.awaited.line, fmt::format("{} waits {}", who(fault.awaited), place))},
         "Each lane in the mask that has not exited must make the same call with the same mask, or a GPU may "
         "hang. Move the call out of the branch, or find the mask with __ballot_sync before it."});
  }

 private:
  void report_partial_warp(const MaskFault& fault) {
    const int missing = fault.awaited.thread % warp_size;
    report::Finding finding{
        Kind::warp_mask,
        fmt::format("{} by only a part of a warp", fault.operation),
        {note(fault.actor.line,
              fmt::format("{} runs it without lane {} of its warp{}", who(fault.actor), missing,
                          fault.awaited_is_gone ? ", which has exited or was never launched" : ""))},
        "All 32 lanes must run this instruction together, since each holds a share of its operands. Without "
        "some of them a GPU may give wrong numbers or hang. Launch whole warps, branch only on what is the "
        "same "
        "in all lanes, and guard a lane's loads and stores instead: one that is past the edge brings zeros."};
    if (!fault.awaited_is_gone)
      finding.notes.push_back(note(fault.awaited.line, who(fault.awaited) + " waits here instead"));
    diagnostics.add(finding);
  }
};

const RegisterChecker<Masks> masks;

}  // namespace
}  // namespace warpschool::sim
