/// @file
/// Mbarriers that are used wrongly, or that can never complete.
#include "sim/checkers/checker.hpp"

namespace warpschool::sim {
namespace {

std::string count_of(int64_t count, const char* noun) { return counted(static_cast<size_t>(count), noun); }

/// "1 of its 4 arrivals and 512 of its 1,024 bytes".
std::string still_expected(const Mbarrier& barrier) {
  std::string text;
  if (barrier.pending_arrivals > 0)
    text =
        fmt::format("{} of its {}", barrier.pending_arrivals, count_of(barrier.expected_arrivals, "arrival"));
  if (barrier.expected_bytes > barrier.arrived_bytes) {
    text += fmt::format("{}{} of its {}", text.empty() ? "" : " and ",
                        report::grouped(barrier.expected_bytes - barrier.arrived_bytes),
                        count_of(barrier.expected_bytes, "byte"));
  }
  return text;
}

class Mbarriers : public Checker {
 public:
  using Checker::Checker;

  void on_mbarrier_fault(const MbarrierFault& fault) override { diagnostics.add(describe(fault)); }

 private:
  [[nodiscard]] std::string mbarrier_of(const MbarrierFault& fault) const {
    return "the mbarrier at " + place_of_mbarrier(fault.memory, fault.offset);
  }

  [[nodiscard]] report::Finding describe(const MbarrierFault& fault) const {
    using Reason = MbarrierFault::Reason;
    const Mbarrier& barrier = fault.state;
    const std::string name = mbarrier_of(fault);
    const auto at = [&](const std::string& what) {
      return note(fault.place.line, who(Actor::in(fault.place, fault.lane)) + " " + what);
    };
    const report::Note initialized =
        note(barrier.initialized_at,
             "it is initialised here, for " + count_of(barrier.expected_arrivals, "arrival"));
    const report::Note expected =
        note(barrier.expected_at,
             "the phase is told here to expect " + count_of(barrier.expected_bytes, "byte") + " in all");
    const report::Note copied =
        note(barrier.copied_at, fmt::format("its copies, of which this is the last, bring {}",
                                            report::grouped(barrier.arrived_bytes)));
    switch (fault.reason) {
      case Reason::uninitialized:
        return {Kind::data_race,
                name + " is used before it is initialised",
                {at("uses it")},
                "One thread must run `mbarrier.init`, or init() on a cuda::barrier, and a __syncthreads() "
                "must follow "
                "before any other uses it; cluster.sync() if other blocks do. After `mbarrier.inval`, or a "
                "store to "
                "its eight bytes, it must be initialised again."};
      case Reason::misplaced:
        return {Kind::bad_pointer,
                name + " is not in the block's own shared memory",
                {at("uses it")},
                "An mbarrier must lie in shared memory. Another block of the cluster can arrive at it, "
                "without taking "
                "its state, but only its own block can initialise it and wait for it."};
      case Reason::bad_count:
        return {Kind::crash,
                "a count is out of range for " + name,
                {at(fmt::format("gives it a count of {}", fault.count))},
                "An mbarrier counts from 1 to 1,048,575 arrivals in a phase, and as many bytes."};
      case Reason::too_many_arrivals:
        return {Kind::barrier_divergence,
                "too many arrivals at " + name,
                {at(fmt::format("brings {} to phase {}, which has room for {}",
                                count_of(fault.count, "arrival"), barrier.phase, barrier.pending_arrivals)),
                 initialized},
                "The count that an mbarrier is initialised with must be that of all arrivals in one phase. "
                "Should only "
                "one thread arrive here? Or does it arrive for the next phase before this one's bytes have "
                "come?"};
      case Reason::too_many_bytes: {
        report::Finding finding{Kind::data_race,
                                "more bytes arrive than " + name + " expects",
                                {copied},
                                "A phase ends as soon as all its arrivals and the bytes that it expects have "
                                "come. So it may end while a copy "
                                "is still in flight, or never. Before the last arrival, `expect_tx` must "
                                "count every byte of every copy, "
                                "the zeros that fill a box outside its tensor too."};
        finding.notes.push_back(barrier.expected_bytes != 0
                                    ? expected
                                    : at("makes the last arrival, and no `expect_tx` has come"));
        return finding;
      }
      default: {
        report::Finding finding{Kind::timeout,
                                name + " can never complete",
                                {at(fmt::format("waits for phase {}, which still expects {}", barrier.phase,
                                                still_expected(barrier)))},
                                "Every other thread that could reach it has exited or waits too. "};
        if (barrier.expected_bytes > barrier.arrived_bytes) {
          finding.notes.push_back(expected);
          if (barrier.arrived_bytes != 0) finding.notes.push_back(copied);
          finding.advice +=
              "`expect_tx` must count exactly the bytes that the phase's copies bring, also when the last "
              "tile is short.";
        } else {
          finding.notes.push_back(initialized);
          finding.advice +=
              "Do as many threads arrive in each phase as it was initialised for? Does each consumer of a "
              "ring release every slot, that of its last step too? And is the parity right? It is 0 for the "
              "first phase, and flips with each one.";
        }
        if (const MbarrierFault* other = fault.other_wait) {
          finding.notes.push_back(note(
              other->place.line, fmt::format("meanwhile {} waits for {}, whose phase {} still expects {}",
                                             who(Actor::in(other->place, other->lane)), mbarrier_of(*other),
                                             other->state.phase, still_expected(other->state))));
        }
        return finding;
      }
    }
  }
};

const RegisterChecker<Mbarriers> mbarriers;

}  // namespace
}  // namespace warpschool::sim
