/// @file
/// Carries out copies and fills.
#include "sim/cudart/transfer.hpp"

#include <algorithm>

namespace warpschool::sim {
namespace {

/// A run of undefined bytes shorter than this may be a struct's padding.
constexpr size_t longest_padding = 7;

uint64_t address_of(Rows rows) { return reinterpret_cast<uint64_t>(rows.start); }

/// Checks one side, and returns its region; or null for plain host memory.
const Region* check_side(const char* side, Rows rows, Extent extent, bool must_be_on_device) {
  const auto fail = [&](const std::string& fault) {
    return Failure{cudaErrorInvalidValue, fmt::format("the {} {}", side, fault)};
  };
  if (rows.start == nullptr) throw fail("is null");
  if (extent.rows > 1 && rows.pitch < extent.width) {
    throw Failure{
        cudaErrorInvalidPitchValue,
        fmt::format("the {}'s pitch of {} bytes is less than a row of {}", side, rows.pitch, extent.width)};
  }
  const uint64_t address = address_of(rows);
  const Region* region = runtime().device.memory.find(address);
  if (region == nullptr && Memory::is_device_address(address)) throw fail("lies outside every allocation");
  if (region == nullptr && must_be_on_device)
    throw fail("is host memory, where this call needs device memory");
  if (region == nullptr) return nullptr;
  if (region->is_freed) throw fail("has been freed");

  // A harness may read its guard bands; the code under test may not.
  const bool is_guarded = runtime().diagnostics.in_call();
  const size_t offset = address - region->address;
  const size_t end = is_guarded ? region->label.end : region->size;
  if (is_guarded && offset < region->label.begin) throw fail("lies before the start of its buffer");
  const size_t room = end - std::min(offset, end);
  if (extent.width > room || (extent.rows > 1 && extent.rows - 1 > (room - extent.width) / rows.pitch)) {
    throw fail(fmt::format("has room for {}, and the call asks for {}", counted(room, "byte"),
                           (extent.rows - 1) * rows.pitch + extent.width));
  }
  return region;
}

/// One row of one side while the work runs.
struct Span {
  Region* region = nullptr;  ///< Null for plain host memory.
  size_t offset = 0;
  uint8_t* data = nullptr;
};

Span touch(const Actor& call, Rows rows, size_t row, size_t bytes, Action action) {
  Device& device = runtime().device;
  const uint64_t address = address_of(rows) + row * rows.pitch;
  Region* region = device.memory.find(address);
  if (region == nullptr) return {.data = reinterpret_cast<uint8_t*>(address)};
  if (region->is_freed) {  // By cudaFreeAsync, since this was queued.
    device.announce(&Observer::on_bad_access,
                    BadAccess{BadAccess::Reason::freed, call, action, address, bytes, region});
    throw KernelFault{KernelFault::Kind::illegal_address};
  }
  const size_t offset = address - region->address;
  device.announce(&Observer::on_transfer, Transfer{action, *region, offset, bytes});
  device.instructions += bytes / (sizeof(float) * warp_size);
  return {region, offset, region->data + offset};
}

Taint taint_of_copy(const Actor& call, const Span& from, size_t byte) {
  const Label& memory = from.region->label;
  return runtime().device.origins.taint_for(Origin::Cause::unwritten_memory, call.line, memory.name,
                                            [&](Origin& origin) {
                                              origin.actor = call;
                                              origin.memory = memory;
                                              origin.offset = from.offset + byte;
                                            });
}

/// The host is where a program's results go, so undefined values that arrive there matter. Bytes that were
/// never written do not: programs copy whole buffers of which they use a part.
void check_arrival(const Actor& call, const Span& from, size_t bytes) {
  if (from.region == nullptr || !from.region->taints.may_have_origins()) return;
  const TaintMap& taints = from.region->taints;
  Device& device = runtime().device;
  const size_t end = from.offset + bytes;
  for (size_t at = from.offset, run_start = at, next = 0; at < end; at = next) {
    const Taint taint = taints.at(at);
    next = taints.end_of_run(at, end);
    if (taint < first_origin) run_start = next;
    const bool is_computed = (taint & computed) != 0;
    if (!is_computed && next - run_start <= longest_padding && next - run_start != bytes) continue;
    return device.announce(&Observer::on_undefined_use,
                           UndefinedUse{UndefinedUse::Use::copied_to_host, device.origins[taint], call,
                                        from.region, is_computed ? at : run_start});
  }
}

void copy_row(const Actor& call, const Span& to, const Span& from, size_t bytes) {
  std::memmove(to.data, from.data, bytes);
  if (to.region == nullptr || !Memory::is_device_address(to.region->address))
    return check_arrival(call, from, bytes);
  if (from.region == nullptr) return to.region->taints.set(to.offset, bytes, defined);

  const TaintMap& taints = from.region->taints;
  for (size_t byte = 0, length = 0; byte < bytes; byte += length) {
    const Taint taint = taints.at(from.offset + byte);
    length = taints.end_of_run(from.offset + byte, from.offset + bytes) - from.offset - byte;
    const bool reaches_output = taint == never_written && to.region->role == Role::output;
    to.region->taints.set(to.offset + byte, length, reaches_output ? taint_of_copy(call, from, byte) : taint);
  }
}

void watch(const Region* region, Rows rows, Extent extent, Action action) {
  if (region != nullptr)
    runtime().host_watch.watch(*region, address_of(rows) - region->address, extent.width, action);
}

bool is_on_device(const Region* region) {
  return region != nullptr && Memory::is_device_address(region->address);
}

}  // namespace

void copy(const Actor& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault)
    throw Failure{cudaErrorInvalidMemcpyDirection, "the direction is no cudaMemcpyKind"};
  if (extent.width == 0 || extent.rows == 0) return;
  const Region* target = check_side("destination", to, extent,
                                    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
  const Region* source =
      check_side("source", from, extent, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);

  // Plain host memory may change or vanish once the call returns. So a copy to it always waits, and an
  // asynchronous copy from it takes the bytes now.
  const bool waits = target == nullptr || (!is_async && !(is_on_device(target) && is_on_device(source)));
  std::shared_ptr<uint8_t[]> staged;
  if (source == nullptr && !waits) {
    const size_t bytes = (extent.rows - 1) * from.pitch + extent.width;
    staged.reset(new uint8_t[bytes]);
    from.start = std::memcpy(staged.get(), from.start, bytes);
  }
  const StreamClock done = enqueue(call, stream, [call, to, from, extent, staged](const Work&) {
    for (size_t row = 0; row < extent.rows; ++row) {
      const Span read = touch(call, from, row, extent.width, Action::load);
      copy_row(call, touch(call, to, row, extent.width, Action::store), read, extent.width);
    }
  });
  if (waits) return runtime().streams.wait_for(done);
  watch(target, to, extent, Action::store);
  watch(source, from, extent, Action::load);
}

void fill(const Actor& call, Rows to, int value, Extent extent, cudaStream_t stream, bool is_async) {
  if (extent.width == 0 || extent.rows == 0) return;
  require(extent.rows == 1 || to.pitch >= extent.width, "the pitch is less than a row");
  const bool waits = !is_on_device(check_side("destination", to, extent, true)) && !is_async;
  const StreamClock done = enqueue(call, stream, [=](const Work&) {
    for (size_t row = 0; row < extent.rows; ++row) {
      const Span span = touch(call, to, row, extent.width, Action::store);
      std::memset(span.data, value, extent.width);
      span.region->taints.set(span.offset, extent.width, defined);
    }
  });
  if (waits) runtime().streams.wait_for(done);
}

}  // namespace warpschool::sim
