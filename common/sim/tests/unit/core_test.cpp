/// @file
/// Names, the address space, and the order in which parted lanes run.
#include <doctest/doctest.h>

#include <random>

#include "sim/exec/flow.hpp"

namespace warpschool::sim {
namespace {

TEST_CASE("a bare name has no namespace, template or parameters") {
  CHECK(bare_name("plain") == "plain");
  CHECK(bare_name("_Z3addPKfS0_Pfi") == "add");
  CHECK(bare_name("_ZN5tools3sumILi256EEEvPf") == "sum");
  CHECK(bare_name("_ZN12_GLOBAL__N_14scanEPi") == "scan");
  CHECK(bare_name("_ZZ8blockSumPKfPfiE7perWarp") == "perWarp");
}

TEST_CASE("after any mix of allocations and frees, each byte and each near miss leads to its own region") {
  std::mt19937 random(2);
  Memory memory(turing.memory_bytes);
  std::vector<Region*> live;
  size_t used = 0;
  for (int step = 0; step < 4000; ++step) {
    if (live.empty() || random() % 3 != 0) {
      live.push_back(memory.allocate({}, 1 + random() % 5000));
      used += live.back()->size;
    } else {
      std::swap(live[random() % live.size()], live.back());
      used -= live.back()->size;
      memory.release(*live.back(), no_line);
      CHECK(memory.find(live.back()->address)->is_freed);
      live.pop_back();
    }
  }
  CHECK(memory.free_bytes() == turing.memory_bytes - used);
  CHECK(memory.allocate({}, memory.free_bytes() + 1) == nullptr);
  for (Region* region : live) {
    CHECK(region->address % 256 == 0);
    CHECK(memory.find(region->address + region->size - 1) == region);
    CHECK(memory.find(region->address + region->size) == nullptr);
    CHECK(memory.nearest(region->address + region->size + 100'000'000) == region);
    CHECK(memory.nearest(region->address - 100'000'000) == region);
  }
}

/// For each instruction, those that control can reach from it.
std::vector<std::set<uint32_t>> reachability(const std::vector<Instruction>& code) {
  std::vector<std::set<uint32_t>> reach(code.size());
  for (size_t round = 0; round < code.size(); ++round) {
    for (uint32_t at = 0; at + 1 < code.size(); ++at) {
      for (const uint32_t next : {code[at].is_guarded ? at + 1 : code[at].target, code[at].target}) {
        const std::set<uint32_t> onward = reach[next];
        reach[at].insert(next);
        reach[at].insert(onward.begin(), onward.end());
      }
    }
  }
  return reach;
}

TEST_CASE("in any control flow, code that can never be returned from has a higher rank") {
  std::mt19937 random(3);
  constexpr uint32_t length = 12;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Instruction> code(length, {.flow = Flow::branch});
    for (Instruction& branch : code) {
      branch.is_guarded = random() % 3 != 0;
      branch.target = random() % length;
    }
    code.back() = {.flow = Flow::leave};
    analyse_flow(code);

    const auto reach = reachability(code);
    for (const uint32_t from : reach[0]) {
      for (const uint32_t to : reach[from]) {
        if (!reach[to].contains(from)) CHECK(code[from].rank < code[to].rank);
      }
    }
  }
}

}  // namespace
}  // namespace warpschool::sim
