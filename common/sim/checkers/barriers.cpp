/// @file
/// Threads of a block that wait at different barriers, or that skip one.
#include <set>

#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class Barriers : public Checker {
 public:
  using Checker::Checker;

  void on_barrier_mismatch(const Actor& one, const Actor& other) override {
    diagnostics.add(
        {Kind::barrier_divergence,
         "threads of one block wait at different barriers",
         {note(one.line, who(one) + " waits here"),
          note(other.line, who(other) + (one.line == other.line ? " waits here too, but through another call"
                                                                : " waits here"))},
         "Every thread of a block that has not exited must reach the same __syncthreads(). Otherwise a GPU "
         "may hang, or pair up barriers that do not belong together. Move the barrier out of the branch."});
  }

  void on_barrier_skipped(const Actor& waiting, int absent_thread) override {
    if (!skipped_.insert(waiting.line).second) return;
    diagnostics.warn(
        {Kind::barrier_divergence,
         "some threads of a block skip a barrier",
         {note(waiting.line,
               fmt::format("{} waits here, and {} has gone past it to the end of the kernel", who(waiting),
                           who({.block = waiting.block, .thread = absent_thread})))},
         "CUDA allows __syncthreads() under a condition only if all threads of the block agree on it. "
         "Current GPUs count a thread that has exited as arrived, so this works until a later barrier is "
         "added. Move the barrier out of the branch, or give all threads the same number of iterations."});
  }

 private:
  std::set<LineId> skipped_;
};

const RegisterChecker<Barriers> barriers;

}  // namespace
}  // namespace warpschool::sim
