/// @file
/// Starts blocks, gives them turns, and keeps the memory that they and their frames use.
#include "sim/exec/grid.hpp"

#include "sim/exec/scheduler.hpp"
#include "sim/exec/special_registers.hpp"

namespace warpschool::sim {
namespace {

/// What a block's turn costs if it ends in polling. It takes about as long as this many instructions.
constexpr uint64_t cost_of_polling = 256;

}  // namespace

Grid::Grid(Program& code, const Launch& accepted)
    : program(code),
      device(code.device()),
      launch(accepted),
      parameters({.space = Space::constant, .name = "the kernel's parameters"}, accepted.arguments.size()) {
  parameters.address = parameter_window;
  std::copy(launch.arguments.begin(), launch.arguments.end(), parameters.data);
  parameters.set_taint(0, parameters.size, defined);
}

Grid::~Grid() {
  for (const Block& block : blocks_) {
    for (const auto& region : block.shared) {
      if (region) device.announce(&Observer::on_release, *region, Actor{});
    }
  }
}

void Grid::run() {
  const auto renew_budget = [&] {
    if (device.budget.is_per_block) device.budget.renewed_at = device.instructions;
  };
  std::deque<Block*> waiting;
  uint64_t started = 0;
  for (renew_budget(); started < launch.work.grid.count() || !waiting.empty();) {
    const bool has_room = started < launch.work.grid.count() && waiting.size() < launch.resident_blocks;
    Block& block = has_room ? start_block(started++) : *waiting.front();
    if (!has_room) waiting.pop_front();

    device.announce(&Observer::on_block_run, block.number);
    const TurnEnd end = run_block(*this, block, !waiting.empty());
    if (end == TurnEnd::finished) {
      device.announce(&Observer::on_block_end, block.number);
      spare_blocks_.push_back(&block);
      renew_budget();
      endless_loops_.reset();
      continue;
    }
    waiting.push_back(&block);
    if (end == TurnEnd::giving_way) continue;
    device.instructions += cost_of_polling;
    if (device.is_over_budget() || endless_loops_.has_repeated()) {
      stop_deadlocked(*this, block, started < launch.work.grid.count() ? waiting.size() : 0);
    }
  }
}

Block& Grid::start_block(uint64_t number) {
  const uint64_t threads = launch.work.block.count();
  if (spare_blocks_.empty()) {
    Block& fresh = blocks_.emplace_back();
    for (int warp = 0; warp * warp_size < static_cast<int>(threads); ++warp) {
      set_special_registers(fresh.warps.emplace_back(Warp{.number = warp}), launch);
    }
    spare_blocks_.push_back(&fresh);
  }
  Block& block = *spare_blocks_.back();
  spare_blocks_.pop_back();

  endless_loops_.reset();
  block.number = number;
  set_special_registers(block, launch, device.spec);
  for (const auto& region : block.shared) {
    if (region) region->forget();
  }
  for (Warp& warp : block.warps) {
    const uint64_t lanes = threads - warp.number * warp_size;
    warp.live = lanes >= warp_size ? all_lanes : lane_bit(static_cast<int>(lanes)) - 1;
    warp.polls = {};
    warp.paths.push_back({enter(*launch.kernel, warp, warp.live), 0, warp.live});
  }
  return block;
}

Frame* Grid::enter(const Function& function, Warp& warp, LaneMask lanes) {
  if (!warp.stack.empty() && warp.stack.size() + function.locals.size() > slot_count) return nullptr;
  if (spare_frames_.size() <= function.number) spare_frames_.resize(function.number + 1);
  std::vector<Frame*>& spare = spare_frames_[function.number];
  if (spare.empty()) {
    Frame& fresh = frames_.emplace_back(Frame{&function, std::vector<Register>(function.register_count)});
    for (const LocalVariable& local : function.locals) {
      Label label{.space = Space::local, .begin = local.lead};
      if (local.declared != nullptr) {
        label.name = local.declared->name;
        label.element_size = local.declared->element_size;
        label.extents = local.declared->extents;
      }
      fresh.locals.emplace_back(std::move(label), local.lead + local.size);
    }
    spare.push_back(&fresh);
  }
  Frame& frame = *spare.back();
  spare.pop_back();

  frame.lanes = lanes;
  for (Register& unset : frame.registers) {
    unset.undefined = all_lanes;
    unset.tainted = 0;
  }
  for (size_t i = 0; i < frame.locals.size(); ++i) {
    Region& region = frame.locals[i];
    region.forget();
    if (const auto address_register = function.locals[i].address_register) {
      region.address = local_window + slot_offset(warp.stack.size());
      frame.registers[*address_register].broadcast(region.address + region.label.begin - local_window);
      warp.stack.push_back(&region);
    }
  }
  return &frame;
}

void Grid::leave(Frame& frame, Warp& warp, LaneMask lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes != 0) return;
  for (const Region& region : frame.locals) {
    if (region.address != 0) warp.stack[slot_of(region.address)] = nullptr;
  }
  while (!warp.stack.empty() && warp.stack.back() == nullptr) warp.stack.pop_back();
  spare_frames_[frame.function->number].push_back(&frame);
}

Region* Grid::shared_region(size_t slot, Block& block) {
  if (slot < block.shared.size() && block.shared[slot]) return block.shared[slot].get();
  const Label* variable = program.shared_variable(slot);
  if (variable == nullptr) return nullptr;
  if (slot >= block.shared.size()) block.shared.resize(slot + 1);
  const size_t size = variable->is_dynamic ? launch.work.dynamic_shared_bytes : variable->end;
  block.shared[slot] = std::make_unique<Region>(*variable, size);
  block.shared[slot]->address = shared_window + slot_offset(slot);
  return block.shared[slot].get();
}

Region* Grid::region_near(uint64_t address, Block& block, const Warp& warp) {
  if (in_window(address, shared_window)) return shared_region(slot_of(address), block);
  if (in_window(address, local_window))
    return slot_of(address) < warp.stack.size() ? warp.stack[slot_of(address)] : nullptr;
  if (in_window(address, parameter_window)) return &parameters;
  return device.memory.nearest(address);
}

}  // namespace warpschool::sim
