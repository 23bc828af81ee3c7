/// @file
/// Carries out copies and fills.
#include "sim/queue/transfers.hpp"

#include <algorithm>
#include <cstring>

namespace warpschool::sim {
namespace {

/// A run of undefined bytes shorter than this may be a struct's padding.
constexpr size_t longest_padding = 7;

/// One row of one side while the work runs.
struct Span {
  Region* region = nullptr;  ///< Null for plain host memory.
  size_t offset = 0;
  uint8_t* data = nullptr;
};

Span touch(Device& device, const Actor& call, Rows rows, size_t row, size_t bytes, Action action) {
  const uint64_t address = rows.address(row);
  Region* region = device.memory.find(address);
  if (region == nullptr) return {.data = reinterpret_cast<uint8_t*>(address)};
  if (region->is_freed) {  // Since this was queued or captured.
    device.announce(&Observer::on_bad_access,
                    BadAccess{BadAccess::Reason::freed, call, action, address, bytes, region});
    throw KernelFault{KernelFault::Kind::illegal_address};
  }
  const size_t offset = address - region->address;
  device.announce(&Observer::on_transfer, Transfer{action, *region, offset, bytes});
  device.instructions += bytes / (sizeof(float) * warp_size);
  return {region, offset, region->data + offset};
}

Taint taint_of_copy(Device& device, const Actor& call, const Span& from, size_t byte) {
  const Label& memory = from.region->label;
  return device.origins.taint_for(Origin::Cause::unwritten_memory, call.line, memory.name,
                                  [&](Origin& origin) {
                                    origin.actor = call;
                                    origin.memory = memory;
                                    origin.offset = from.offset + byte;
                                  });
}

/// The host is where a program's results go, so undefined values that arrive there matter. Bytes that were
/// never written do not: programs copy whole buffers of which they use a part.
void check_arrival(Device& device, const Actor& call, const Span& from, size_t bytes) {
  device.give_up_if_results_are_missing();
  if (from.region == nullptr || !from.region->taints.may_have_origins()) return;
  const TaintMap& taints = from.region->taints;
  const size_t end = from.offset + bytes;
  for (size_t at = from.offset, run_start = at, next = 0; at < end; at = next) {
    const Taint taint = taints.at(at);
    next = taints.end_of_run(at, end);
    if (taint < first_origin) run_start = next;
    const bool is_computed = (taint & computed) != 0;
    if (!is_computed && next - run_start <= longest_padding && next - run_start != bytes) continue;
    return device.announce(UndefinedUse{UndefinedUse::Use::copied_to_host, device.origins[taint], call,
                                        from.region, is_computed ? at : run_start});
  }
}

void copy_row(Device& device, const Actor& call, const Span& to, const Span& from, size_t bytes) {
  std::memmove(to.data, from.data, bytes);
  if (to.region == nullptr || !Memory::is_device_address(to.region->address))
    return check_arrival(device, call, from, bytes);
  if (from.region == nullptr) return to.region->taints.set(to.offset, bytes, defined);

  const TaintMap& taints = from.region->taints;
  for (size_t byte = 0, length = 0; byte < bytes; byte += length) {
    const Taint taint = taints.at(from.offset + byte);
    length = taints.end_of_run(from.offset + byte, from.offset + bytes) - from.offset - byte;
    const bool reaches_output = taint == never_written && to.region->role == Role::output;
    to.region->taints.set(to.offset + byte, length,
                          reaches_output ? taint_of_copy(device, call, from, byte) : taint);
  }
}

}  // namespace

void run_copy(Device& device, const Actor& call, const Copy& copy) {
  const size_t width = copy.extent.width;
  const Rows from = copy.staged ? Rows{copy.staged.get(), copy.from.pitch} : copy.from;
  for (size_t row = 0; row < copy.extent.rows; ++row) {
    const Span read = touch(device, call, from, row, width, Action::load);
    copy_row(device, call, touch(device, call, copy.to, row, width, Action::store), read, width);
  }
}

void run_fill(Device& device, const Actor& call, const Fill& fill) {
  for (size_t row = 0; row < fill.extent.rows; ++row) {
    const Span span = touch(device, call, fill.to, row, fill.extent.width, Action::store);
    std::memset(span.data, fill.value, fill.extent.width);
    for (size_t at = 0; fill.element_bytes > 1 && at < fill.extent.width; at += fill.element_bytes)
      std::memcpy(span.data + at, &fill.value, fill.element_bytes);
    if (span.region != nullptr) span.region->taints.set(span.offset, fill.extent.width, defined);
  }
}

}  // namespace warpschool::sim
