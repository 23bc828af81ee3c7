/// @file
/// The statements that exec/instrumentation.hpp adds to a `-G` build.
#include <algorithm>

#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

void announce_row_overrun(const Step& step, int lane) {
  const uint64_t address = step.in(0).bits[lane] + step.instruction->offset;
  const Region* region = step.executor.region_near(address, step.block, step.warp);
  if (region == nullptr) return;
  const Label& array = region->label;
  const uint64_t offset = address - region->address;
  if (offset < array.begin || offset >= array.end) return;  // The access itself will be refused.

  const auto from_row = static_cast<int64_t>(address - step.in(1).bits[lane]);
  auto item_bytes = static_cast<int64_t>(array.element_size);
  for (size_t dimension = array.extents.size(); dimension > 1; --dimension) {
    const size_t length = array.extents[dimension - 1];
    if (item_bytes * length == step.in(2).bits[lane]) {
      const int64_t index = (from_row < 0 ? from_row - item_bytes + 1 : from_row) / item_bytes;
      return step.executor.device().announce(
          &Observer::on_row_overrun, RowOverrun{Actor::in(step.place(), lane), array, offset, index, length});
    }
    item_bytes *= static_cast<int64_t>(length);
  }
}

void check_row(Step& step) {
  const Register& address = step.in(0);
  const Register& row = step.in(1);
  const uint64_t offset = step.instruction->offset;
  const uint64_t row_bytes = step.in(2).bits[0];
  const LaneMask outside = step.lanes & ~address.undefined & lanes_where([&](int lane) {
                             return address.bits[lane] + offset - row.bits[lane] >= row_bytes;
                           });
  if (outside != 0) [[unlikely]]
    announce_row_overrun(step, first_lane(outside));
}

Handler decode_check_row(Decoder& decoder) {
  decoder.read_address(0);
  decoder.read(1);
  decoder.read(2);
  return check_row;
}

void note_return(Step& step) {
  const Instruction* first = step.code + std::min(step.instruction->target, step.path.next - 1);
  step.warp.returned |= step.lanes;
  for_each_lane(step.lanes, [&](int lane) { step.warp.returned_before[lane] = first; });
}

Handler decode_note_return(Decoder& decoder) {
  decoder.instruction.target =
      decoder.operand_count() == 0 ? UINT32_MAX : decoder.builder.label(decoder.operand(0).name);
  return note_return;
}

/// Below compute capability 8.0 the copy has been made at once. Its bytes count as undefined until the wait
/// that a newer card needs.
void start_copy(Step& step) {
  for_each_lane(step.lanes, [&](int lane) {
    const uint64_t address = step.in(0).bits[lane];
    Region* region = step.executor.region_near(address, step.block, step.warp);
    if (region == nullptr || region->label.space != Space::shared) return;
    PendingCopy copy{.lane = lane, .region = region, .offset = address - region->address};
    copy.bytes = std::min<size_t>(step.in(2).bits[lane], copy.arriving.size());
    copy.in_flight =
        new_taint(step, lane, Origin::Cause::copy_in_flight, region->label.name, [&](Origin& origin) {
          origin.memory = region->label;
          origin.offset = copy.offset;
          origin.width = copy.bytes;
          origin.copied_at = origin.actor.line;
        });
    for (size_t byte = 0; byte < copy.bytes; ++byte)
      copy.arriving[byte] = region->taints.at(copy.offset + byte);
    region->taints.set(copy.offset, copy.bytes, copy.in_flight);
    step.warp.copies.push_back(copy);
  });
}

void commit_copies(Step& step) {
  for (PendingCopy& copy : step.warp.copies) copy.commits += has_lane(step.lanes, copy.lane) ? 1 : 0;
}

template <bool waits_for_all>
void wait_for_copies(Step& step) {
  constexpr uint64_t most_groups = 8;  // NVIDIA's header lets no more stay in flight.
  std::erase_if(step.warp.copies, [&](const PendingCopy& copy) {
    if (!has_lane(step.lanes, copy.lane)) return false;
    if (!waits_for_all && copy.commits <= std::min(step.in(0).bits[copy.lane], most_groups)) return false;
    TaintMap& taints = copy.region->taints;
    for (size_t byte = 0; byte < copy.bytes; ++byte) {
      if (taints.at(copy.offset + byte) == copy.in_flight)
        taints.set(copy.offset + byte, 1, copy.arriving[byte]);
    }
    return true;
  });
}

template <Handler handler>
Handler decode_pipeline_call(Decoder& decoder) {
  decoder.instruction.has_effect = true;
  for (size_t n = 0; n < decoder.operand_count(); ++n) decoder.read(n);
  return handler;
}

const Opcodes instrumentation_opcodes = {
    {"check_row", decode_check_row},
    {"note_return", decode_note_return},
    {"start_copy", decode_pipeline_call<start_copy>},
    {"commit_copies", decode_pipeline_call<commit_copies>},
    {"wait_for_copies", decode_pipeline_call<wait_for_copies<false>>},
    {"wait_for_all_copies", decode_pipeline_call<wait_for_copies<true>>},
};

}  // namespace
}  // namespace warpschool::sim
