/// @file
/// The table of built-in functions, and what their handlers share.
#include "sim/exec/builtin_call.hpp"

#include <fmt/format.h>

namespace warpschool::sim {
namespace {

std::map<std::string, Handler>& builtin_handlers() {
  static auto& all = *new std::map<std::string, Handler>;  // Work may still be decoded at exit.
  return all;
}

}  // namespace

Builtins::Builtins(std::initializer_list<std::pair<const char*, Handler>> handlers) {
  builtin_handlers().insert(handlers.begin(), handlers.end());
}

Handler Builtins::find(const std::string& name) {
  const auto found = builtin_handlers().find(name);
  return found != builtin_handlers().end() ? found->second : nullptr;
}

void BuiltinCall::give(uint64_t result) const {
  if (site_.results.empty()) return;
  Region& region = step.path.frame->locals[site_.results[0]];
  std::memcpy(region.data + lane * region.size, &result, std::min(region.size, sizeof result));
  region.taints.set(lane * region.size, region.size, defined);
}

void BuiltinCall::store(size_t n, uint64_t value, size_t bytes) const {
  const auto [region, offset] = locate(step, lane, argument(n), bytes, Action::store);
  std::memcpy(region->data + offset, &value, bytes);
  region->taints.set(offset, bytes, defined);
}

std::string BuiltinCall::text_at(uint64_t address) const {
  std::string text;
  while (const char c = read<char>(address)) text += c;
  return text;
}

uint64_t BuiltinCall::allocate_on_heap(size_t bytes) const {
  Device& device = step.executor.device();
  Heap& heap = device.heap;
  heap.is_set_up = true;
  const bool fits = bytes < heap.capacity - heap.used;
  Region* region = fits ? device.memory.allocate({.allocated_at = step.place().line}, bytes) : nullptr;
  if (region == nullptr) return 0;
  region->is_from_heap = true;
  heap.used += bytes;
  device.announce(&Observer::on_allocate, *region);
  return region->address;
}

void BuiltinCall::free_on_heap(uint64_t address) const {
  Device& device = step.executor.device();
  if (address == 0) return;
  Region& region = *locate(step, lane, address, 1, Action::store).first;
  if (!region.is_from_heap || region.address != address)
    step.stop(Stop::Reason::trap, fmt::format("frees {:#x}, which malloc did not return", address));
  device.heap.used -= region.size;
  device.release(region, Actor::in(step.place(), lane));
}

}  // namespace warpschool::sim
