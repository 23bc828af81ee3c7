/// @file
/// Whatever else ends a kernel: an assert, a trap, an endless loop, or something that the simulator lacks.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

class Stops : public Checker {
 public:
  using Checker::Checker;

  void on_stop(const Stop& stop) override { diagnostics.add(describe(stop)); }

 private:
  [[nodiscard]] report::Finding describe(const Stop& stop) const {
    const auto at = [&](const std::string& what) {
      return std::vector{note(stop.actor.line, who(stop.actor) + " " + what)};
    };
    const std::string more_time =
        diagnostics.in_call() ? "" : " If it only needs longer, raise the limit with --budget.";
    switch (stop.reason) {
      case Stop::Reason::assertion:
        return {Kind::assertion, "failed assert in a kernel",
                at(fmt::format("finds `{}` false", stop.detail)),
                "A failed assert ends the kernel, and every later runtime call fails. Is the condition true "
                "for every input that is allowed?"};
      case Stop::Reason::bad_call:
        return {Kind::crash, "a kernel calls through a bad pointer", at(stop.detail),
                "Only device code can take the address of a `__device__` function: what the host gets for "
                "it is no use to a kernel. Pass the function as a template argument, or pick it inside the "
                "kernel."};
      case Stop::Reason::trap:
        return {Kind::crash, "a kernel traps",
                at(stop.detail.empty() ? "runs a trap instruction" : stop.detail),
                "A trap ends the kernel. Libraries use one when they are called wrongly: grid.sync(), for "
                "one, needs cudaLaunchCooperativeKernel. The compiler also puts one in place of code that it "
                "can prove wrong, such as an atomic on a local variable; the -G build then names the line."};
      case Stop::Reason::stack_overflow:
        return {Kind::crash, "stack overflow in a kernel", at("makes one nested call too many"),
                "A GPU thread's stack is tiny: 1 KiB unless cudaDeviceSetLimit raises it. Does the recursion "
                "always end?"};
      case Stop::Reason::endless_loop:
        return {
            Kind::timeout, "endless loop in a kernel", at("will never leave this loop"),
            "Either the loop has no way out, or it has come back to exactly the values that it had before. "
            "Does the loop's variable move towards its end in every iteration?"};
      case Stop::Reason::budget_spent:
        return {Kind::timeout, "the instruction budget is spent", at("is still running"),
                "The budget is far more than the work needs, so this is most likely an endless loop. Does "
                "the loop's variable move towards its end in every iteration?" +
                    more_time};
      case Stop::Reason::incomplete_barrier:
        return {Kind::timeout, "a named barrier can never complete", at(stop.detail),
                "Every other thread of the block has exited or waits too. The count must be that of all "
                "threads that arrive or wait, in whole warps, and each of them must name the same barrier."};
      case Stop::Reason::incomplete_cluster_barrier:
        return {Kind::timeout, "a cluster barrier can never complete", at(stop.detail),
                "Every thread of the cluster that has not exited must arrive once, and then wait, before any "
                "goes on. Is cluster.sync() under a condition on which the threads or the blocks disagree?"};
      case Stop::Reason::incomplete_warpgroup:
        return {
            Kind::barrier_divergence, "`wgmma` by only a part of a warpgroup", at(stop.detail),
            "A warpgroup is four warps, of which the first has a number that is a multiple of 4. All its 128 "
            "threads must run the same `wgmma`. Give a producer a whole warpgroup, or put its warp last."};
      case Stop::Reason::warpgroup_disagrees:
        return {
            Kind::warp_mask, "the threads of a warpgroup give `wgmma` different descriptors",
            at("has another " + stop.detail + " than the first thread of its warpgroup"),
            "A descriptor names the whole matrix, and must be the same in all 128 threads. Each warp finds "
            "its own 16 rows of A, so add nothing for the warp or the lane."};
      case Stop::Reason::too_few_registers:
        return {Kind::timeout, "`setmaxnreg` waits for registers that never come", at(stop.detail),
                "A warp can take only what other warps of its block have given up with `setmaxnreg.dec`, and "
                "a GPU waits for that for ever. Ask for fewer here, or give up more there."};
      case Stop::Reason::bad_cluster_rank:
        return {
            Kind::bad_pointer, "a block outside the cluster is named", at(stop.detail),
            "A rank counts the blocks of one cluster from 0, and is not blockIdx. Was the kernel launched "
            "with the cluster size that it expects?"};
      case Stop::Reason::bad_source_size:
        return {Kind::out_of_bounds, "a `cp.async` has a source that is larger than its destination",
                at(stop.detail),
                "The source's size says how many of the copy's bytes are read, and the rest become zeros. "
                "Clamp it to "
                "between 0 and the size of the copy."};
      case Stop::Reason::deadlock:
        return {
            Kind::timeout, "a thread waits for something that never comes",
            at("keeps reading a value that does not change"),
            (stop.detail.empty()
                 ? "No thread that can still run will change it. Who should, and what is that thread waiting "
                   "for?"
                 : fmt::format("The card holds only {} of these blocks at once, and the others cannot start "
                               "until one ends. A block must not wait for one that may not have started. "
                               "CUDA does not promise to start blocks by their index, so take a tile's "
                               "number from an atomic counter.",
                               stop.detail)) +
                more_time};
      default:
        return {Kind::unsupported, "the simulator does not support " + stop.detail, at("needs it"),
                "This is a limit of the simulator and says nothing about your code; docs/simulator.md lists "
                "what it lacks. A real GPU can run it."};
    }
  }
};

const RegisterChecker<Stops> stops;

}  // namespace
}  // namespace warpschool::sim
