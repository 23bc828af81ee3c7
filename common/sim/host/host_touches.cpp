/// @file
/// Tells a race from an access beside it, and lets either go on.
#include "sim/host/host_touches.hpp"

#include <utility>

#include "sim/host/runtime.hpp"

namespace warpschool::sim {
namespace {

/// A step takes two signals, and a right program may fill the free part of a page in every iteration of a
/// long loop. So only so many are taken after each piece of work, and in all.
constexpr int most_steps_in_a_row = 4096;
constexpr int most_steps = 65536;

/// The pages that this thread's step has open. One instruction may touch several.
[[gnu::tls_model("initial-exec")]] thread_local std::array<uint64_t, 4> stepping_pages{};

#ifdef __x86_64__
constexpr bool can_step = true;
bool is_write(const ucontext_t& context) { return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0; }
void set_stepping(ucontext_t& context, bool is_on) {
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = is_on ? flags | trap_flag : flags & ~trap_flag;
}
#else
constexpr bool can_step = false;
bool is_write(const ucontext_t& /*context*/) { return false; }
void set_stepping(ucontext_t& /*context*/, bool /*is_on*/) {}
#endif

bool may_take_step() {
  static uint64_t unlockings = 0;
  static int in_a_row = 0;
  static int in_all = 0;
  if (std::exchange(unlockings, page_locks().unlockings()) != unlockings) in_a_row = 0;
  if (!can_step || in_a_row == most_steps_in_a_row || in_all == most_steps) return false;
  ++in_a_row;
  ++in_all;
  return true;
}

/// Decides what becomes of a touch, with the runtime's lock held. Returns false if it is a true crash.
bool judge_touch(uint64_t address, ucontext_t& context, bool is_the_simulators) {
  PageLocks& locks = page_locks();
  if (!locks.overlaps({address, address + 1})) {
    // Another thread may have unlocked the page since the signal. If not, the same signal will come again.
    [[gnu::tls_model("initial-exec")]] static thread_local uint64_t unlockings = 0;
    return std::exchange(unlockings, locks.unlockings()) != locks.unlockings();
  }
  Runtime& state = runtime();
  if (is_the_simulators) {  // A runtime call reads an argument there, or stores its result.
    state.host_watch.unlock_pages();
    return true;
  }
  const Action action = is_write(context) || !locks.is_forbidden(address) ? Action::store : Action::load;
  if (state.host_watch.finds_race({address, address + 1}, action)) return true;

  // What the host writes beside registered memory may be the buffer for a system call that is not seen.
  const bool is_other_data = action == Action::store && state.device.memory.find(address) == nullptr;
  auto* const slot = std::ranges::find(stepping_pages, 0);
  if (is_other_data || slot == stepping_pages.end() || !may_take_step()) {
    locks.leave_open(PageLocks::page_of(address));
  } else {
    *slot = PageLocks::page_of(address);
    set_stepping(context, true);
  }
  return true;
}

}  // namespace

bool handle_touch(uint64_t address, ucontext_t& context) {
  const bool is_the_simulators = RuntimeLock::is_held_here();
  if (const std::lock_guard lock(runtime_lock()); !judge_touch(address, context, is_the_simulators))
    return false;
  for (const uint64_t page : stepping_pages) {
    if (page != 0) PageLocks::open(page);
  }
  return true;
}

bool handle_step(ucontext_t& context) {
  if (stepping_pages[0] == 0) return false;
  set_stepping(context, false);
  const std::lock_guard lock(runtime_lock());
  for (const uint64_t page : std::exchange(stepping_pages, {})) {
    if (page != 0) page_locks().close(page);
  }
  return true;
}

void prepare_for_system_call(const void* buffer, size_t bytes, Action action) {
  if (!PageLocks::is_any_locked() || RuntimeLock::is_held_here() || bytes == 0) return;
  const std::lock_guard lock(runtime_lock());
  const auto address = reinterpret_cast<uint64_t>(buffer);
  const ByteRanges::Range range{address, address + bytes};
  if (!page_locks().overlaps(range) || runtime().host_watch.finds_race(range, action)) return;
  for (uint64_t page = PageLocks::page_of(address); page < range.end; page += PageLocks::page_bytes()) {
    if (page_locks().overlaps({page, page + 1})) page_locks().leave_open(page);
  }
}

}  // namespace warpschool::sim
