/// @file
/// Checks and queues copies and fills. tests/differential has an H100's answers for each rule.
#include "sim/host/transfer.hpp"

#include <algorithm>

#include "sim/host/arrays.hpp"
#include "sim/host/capture.hpp"
#include "sim/host/registry.hpp"

namespace warpschool::sim {
namespace {

void check_pitch(const char* side, Rows rows, Extent extent, cudaError_t code) {
  if (rows.pitch >= extent.width) return;
  throw Failure{code, fmt::format("the {}'s pitch of {} bytes is less than a row of {}", side, rows.pitch,
                                  extent.width)};
}

/// Checks one side, whose pitch is right, and returns its region; or null for plain host memory.
const Region* check_side(const char* side, Rows rows, Extent extent, bool must_be_on_device) {
  const auto fail = [&](const std::string& fault) {
    return Failure{cudaErrorInvalidValue, fmt::format("the {} {}", side, fault)};
  };
  if (rows.start == nullptr) throw fail("is null");
  const uint64_t address = rows.address();
  const Region* region = runtime().device.memory.find(address);
  if (region == nullptr && Memory::is_device_address(address)) throw fail("lies outside every allocation");
  if (region == nullptr && must_be_on_device)
    throw fail("is host memory, where this call needs device memory");
  if (region == nullptr) return nullptr;
  // A graph's memory comes and goes with queued work, so it is checked when the copy runs.
  if (region->is_freed && !region->is_from_graph) throw fail("has been freed");

  // A harness may read its guard bands; the code under test may not.
  const bool is_guarded = runtime().diagnostics.in_call();
  const size_t offset = address - region->address;
  const size_t end = is_guarded ? region->label.end : region->size;
  if (is_guarded && offset < region->label.begin) throw fail("lies before the start of its buffer");
  const size_t room = end - std::min(offset, end);
  if (extent.width > room || (extent.rows > 1 && extent.rows - 1 > (room - extent.width) / rows.pitch)) {
    throw fail(fmt::format("has room for {}, and the call asks for {}", counted(room, "byte"),
                           extent.span(rows.pitch)));
  }
  return region;
}

bool is_on_device(const Region* region) { return region != nullptr && !region->is_on_host(); }

bool is_pageable_or_pinned(const Region* region) {
  return region == nullptr || region->label.space == Space::pinned;
}

/// Whether a copy writes bytes that it has to read. One onto itself changes nothing, in any order.
bool overlaps(Rows to, Rows from, Extent extent) {
  if (to.start == from.start && to.pitch == from.pitch) return false;
  for (size_t written = 0, read = 0; written < extent.rows && read < extent.rows;) {
    if (to.address(written) + extent.width <= from.address(read)) {
      ++written;
    } else if (from.address(read) + extent.width <= to.address(written)) {
      ++read;
    } else {
      return true;
    }
  }
  return false;
}

void* inside_variable(const void* symbol, size_t offset, bool is_right_direction) {
  if (!is_right_direction)
    throw Failure{cudaErrorInvalidMemcpyDirection,
                  "the direction must have the variable on the device's side"};
  return reinterpret_cast<void*>(variable_at(symbol).address + offset);
}

}  // namespace

void* symbol_as_destination(const void* symbol, size_t offset, cudaMemcpyKind kind) {
  return inside_variable(symbol, offset, kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost);
}

void* symbol_as_source(const void* symbol, size_t offset, cudaMemcpyKind kind) {
  return inside_variable(symbol, offset, kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice);
}

Rows slice_of(const cudaPitchedPtr& volume, cudaPos corner, size_t z) {
  const size_t offset = ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x;
  return {reinterpret_cast<void*>(reinterpret_cast<uint64_t>(volume.ptr) + offset), volume.pitch};
}

void stage_source(Copy& copy) {
  const size_t bytes = copy.extent.span(copy.from.pitch);
  copy.staged.reset(new uint8_t[bytes]);
  std::memcpy(copy.staged.get(), copy.from.start, bytes);
}

void copy(const Actor& call, Rows to, Rows from, Extent extent, cudaMemcpyKind kind, cudaStream_t stream,
          bool is_async) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault)
    throw Failure{cudaErrorInvalidMemcpyDirection, "the direction is no cudaMemcpyKind"};
  if (extent.width == 0 || extent.rows == 0) return;
  const cudaError_t for_bad_pitch = extent.rows > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
  for (const auto& [side, rows] : {std::pair{"destination", to}, {"source", from}}) {
    if (extent.rows > 1 || rows.pitch != 0) check_pitch(side, rows, extent, for_bad_pitch);
  }
  const Region* target = check_side("destination", to, extent,
                                    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
  const Region* source =
      check_side("source", from, extent, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
  for (const Region* region : {target, source}) {
    require(region == nullptr || !region->is_from_heap,
            "a kernel has allocated this memory, and only a kernel can copy it");
  }
  if (overlaps(to, from, extent)) runtime().device.announce(&Observer::on_overlapping_copy, call);

  const Work work = work_for(call, stream);
  Copy operation{to, from, extent};
  if (!is_async) check_not_capturing(work.stream, "only an asynchronous copy can be captured");
  if (is_capturing(work.stream)) return submit(work, operation);
  // Pageable memory may change or vanish once the call returns. So a copy to it always waits, and an
  // asynchronous copy from it takes the bytes now.
  const bool stays_on_host = (is_pageable_or_pinned(target) && is_pageable_or_pinned(source)) ||
                             (kind == cudaMemcpyHostToHost && !is_on_device(target) && !is_on_device(source));
  if (target == nullptr || stays_on_host || (!is_async && !(is_on_device(target) && is_on_device(source)))) {
    submit_and_wait(work, operation);
    if (source == nullptr && is_on_device(target))
      submit(work, UploadEnd{to.address(), extent.span(to.pitch)});
    return;
  }
  if (source == nullptr) stage_source(operation);
  submit(work, operation);
}

void copy_volume(const Actor& call, const cudaMemcpy3DParms& parameters, cudaStream_t stream, bool is_async) {
  const cudaMemcpy3DParms wanted = without_arrays(parameters);
  for (const auto& [volume, corner] :
       {std::pair{wanted.dstPtr, wanted.dstPos}, {wanted.srcPtr, wanted.srcPos}}) {
    require(corner.x == 0 || corner.x + wanted.extent.width <= volume.pitch,
            "the rows would reach past the pitch");
    const bool spans_slices = wanted.extent.depth > 1;
    if (spans_slices && wanted.extent.height > volume.ysize)
      throw Failure{cudaErrorInvalidPitchValue, "a slice has fewer rows than are to be copied"};
    require((volume.ysize == 0 && !spans_slices) || corner.y + wanted.extent.height <= volume.ysize,
            "the rows would reach into the next slice");
  }
  for (size_t z = 0; z < wanted.extent.depth; ++z) {
    copy(call, slice_of(wanted.dstPtr, wanted.dstPos, z), slice_of(wanted.srcPtr, wanted.srcPos, z),
         {wanted.extent.width, wanted.extent.height}, wanted.kind, stream, is_async);
  }
}

void fill(const Actor& call, Rows to, int value, Extent extent, cudaStream_t stream, bool is_async) {
  if (extent.width == 0 || extent.rows == 0) return;
  if (extent.rows > 1) check_pitch("destination", to, extent, cudaErrorInvalidValue);
  if (!is_async) check_not_capturing(stream_of(stream), "only an asynchronous fill can be captured");
  if (is_on_device(check_side("destination", to, extent, true)) || is_async) {
    submit(work_for(call, stream), Fill{to, value, extent});
  } else {
    submit_and_wait(work_for(call, stream), Fill{to, value, extent});
  }
}

}  // namespace warpschool::sim
