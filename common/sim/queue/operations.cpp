/// @file
/// Carries out each kind of operation.
#include "sim/queue/operations.hpp"

#include "sim/queue/transfers.hpp"

namespace warpschool::sim {
namespace {

struct OperationRunner {
  Program& program;
  const Work& work;
  Device& device = program.device();
  Actor call{.line = work.line, .call = work.name};

  void operator()(KernelLaunch& kernel) const {
    kernel.launch.work = work;
    Region* barrier = nullptr;
    if (kernel.is_cooperative) {
      constexpr size_t barrier_bytes = 16;
      barrier = device.memory.allocate({.name = "the grid's barrier"}, barrier_bytes);
      if (barrier == nullptr) throw std::bad_alloc();
      device.announce(&Observer::on_allocate, *barrier);
      barrier->taints.set(0, barrier_bytes, defined);
      kernel.launch.grid_barrier = barrier->address;
    }
    Grid(program, kernel.launch).run();
    if (barrier != nullptr) device.release(*barrier, {});
  }

  void operator()(const Copy& copy) const { run_copy(device, call, copy); }
  void operator()(const Fill& fill) const { run_fill(device, call, fill); }
  void operator()(const Computation& computation) const { computation.run(device, call); }
  void operator()(const EventRecord& record) const { *record.time = std::chrono::steady_clock::now(); }
  void operator()(const EventWait& /*wait*/) const {}
  void operator()(NoOperation /*nothing*/) const {}
  void operator()(const HostFunction& /*function*/) const {}

  void operator()(const UploadEnd& upload) const {
    if (const Region* region = live_region(upload.address)) {
      device.announce(&Observer::on_upload_end,
                      Transfer{Action::store, *region, upload.address - region->address, upload.bytes});
    }
  }

  void operator()(const Allocation& allocation) const {
    Region* region = device.memory.find(allocation.address);
    if (region == nullptr || region->data == nullptr) return;
    if (region->is_from_graph) {
      region->is_freed = false;
      region->taints.forget();
      device.announce(&Observer::on_allocate, *region);
    }
    device.announce(&Observer::on_allocate_in_stream, *region);
  }

  void operator()(const Free& free) const {
    Region* region = live_region(free.address);
    if (region == nullptr) return;
    device.announce(&Observer::on_free_in_stream, *region);
    if (!region->is_from_graph) return device.release(*region, call);
    device.announce(&Observer::on_release, *region, call);
    region->is_freed = true;
    region->freed_at = call.line;
  }

  [[nodiscard]] Region* live_region(uint64_t address) const {
    Region* region = device.memory.find(address);
    return region != nullptr && !region->is_freed ? region : nullptr;
  }
};

}  // namespace

void execute(Program& program, const Work& work, Operation& operation) {
  std::visit(OperationRunner{program, work}, operation);
}

bool is_visible_to_host(Memory& memory, const Operation& operation) {
  const auto is_visible = [&](Rows rows) {
    const Region* region = memory.find(rows.address());
    return region != nullptr && region->is_on_host();
  };
  if (const auto* copy = std::get_if<Copy>(&operation)) return is_visible(copy->to) || is_visible(copy->from);
  if (const auto* fill = std::get_if<Fill>(&operation)) return is_visible(fill->to);
  return (std::holds_alternative<KernelLaunch>(operation) ||
          std::holds_alternative<Computation>(operation)) &&
         memory.has_host_regions();
}

cudaError_t error_of(KernelFault fault) {
  switch (fault.kind) {
    case KernelFault::Kind::illegal_address: return cudaErrorIllegalAddress;
    case KernelFault::Kind::misaligned_address: return cudaErrorMisalignedAddress;
    case KernelFault::Kind::assertion: return cudaErrorAssert;
    case KernelFault::Kind::timeout: return cudaErrorLaunchTimeout;
    case KernelFault::Kind::unsupported: return cudaErrorNotSupported;
    default: return cudaErrorLaunchFailure;
  }
}

}  // namespace warpschool::sim
