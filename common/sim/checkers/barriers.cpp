/// @file
/// Threads of a block that wait at different barriers.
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
};

const RegisterChecker<Barriers> barriers;

}  // namespace
}  // namespace warpschool::sim
