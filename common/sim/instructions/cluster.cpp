/// @file
/// A cluster's barrier, the addresses of its blocks' shared memory, and asynchronous stores to them.
#include "sim/exec/asynchronous.hpp"
#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/memory_modifiers.hpp"
#include "sim/ptx/phrases.hpp"

namespace warpschool::sim {
namespace {

Handler decode_cluster_barrier(Decoder& decoder) {
  if (!decoder.take("cluster")) return nullptr;
  decoder.instruction.has_effect = decoder.instruction.may_switch = true;
  decoder.instruction.ordering.releases = !decoder.take("relaxed");
  decoder.take("aligned");
  decoder.take_one_of({"release", "acquire"});
  if (decoder.take("arrive")) return arrive_at_cluster_barrier;
  return decoder.take("wait") ? wait_at_cluster_barrier : nullptr;
}

/// A thread may form an address for a rank that it never uses, as for a neighbour that the last block lacks.
/// So a wrong rank gives an address that is refused only when it is used.
void map_address(Step& step) {
  propagate_taints(step);
  for_each_lane(step.lanes, [&](int lane) {
    const uint64_t address = step.in(0).bits[lane];
    const auto rank = from_bits<uint32_t>(step.in(1).bits[lane]);
    step.out().bits[lane] = rank < step.block.cluster->size
                                ? address_in_block(step, address, rank)
                                : without_rank(address) + (no_rank_bits << rank_shift);
  });
}

void get_rank(Step& step) {
  propagate_taints(step);
  compute_lanes<uint32_t>(step, [own = rank_of(step.block)](uint32_t address) {
    return rank_bits_of(address) == 0 ? own : rank_bits_of(address) - 1;
  });
}

template <Handler handler>
Handler decode_cluster_address(Decoder& decoder) {
  decoder.take("shared::cluster");
  return decoder.plain(handler);
}

/// What `red.async` does, in the order of its Instruction::variant. `st.async` is the first.
enum class AsyncUpdate { store, add, min, max, inc, dec, bit_and, bit_or, bit_xor, signed_min, signed_max };

uint64_t updated_by(AsyncUpdate update, uint64_t old, uint64_t value) {
  const bool is_less = static_cast<int32_t>(value) < static_cast<int32_t>(old);
  switch (update) {
    case AsyncUpdate::add: return old + value;
    case AsyncUpdate::min: return std::min(old, value);
    case AsyncUpdate::max: return std::max(old, value);
    case AsyncUpdate::inc: return old >= value ? 0 : old + 1;
    case AsyncUpdate::dec: return old == 0 || old > value ? value : old - 1;
    case AsyncUpdate::bit_and: return old & value;
    case AsyncUpdate::bit_or: return old | value;
    case AsyncUpdate::bit_xor: return old ^ value;
    case AsyncUpdate::signed_min: return is_less ? value : old;
    case AsyncUpdate::signed_max: return is_less ? old : value;
    default: return value;
  }
}

/// The inputs are the destination and the mbarrier, each with its offset, and then the values.
/// Instruction::target is the size of one.
void store_asynchronously(Step& step) {
  constexpr size_t first_value = 4;
  const auto update = static_cast<AsyncUpdate>(step.instruction->variant);
  const Action action = update == AsyncUpdate::store ? Action::store : Action::atomic;
  const size_t width = step.instruction->target;
  const size_t count = step.instruction->inputs.size() - first_value;
  for_each_lane(step.lanes, [&](int lane) {
    const AsyncOperation operation(step, lane, Agent::st_async);
    const Bytes to =
        find_bytes(step, lane, address_in_inputs(step, 0, lane), count * width, count * width, action);
    operation.touch(to, action);
    for (size_t n = 0; n < count; ++n) {
      const Register& value = step.in(first_value + n);
      const Bytes part = to.part(n * width, width);
      uint64_t bits = 0;
      std::memcpy(&bits, part.data(), width);
      bits = updated_by(update, bits,
                        width == sizeof(uint32_t) ? from_bits<uint32_t>(value.bits[lane]) : value.bits[lane]);
      std::memcpy(part.data(), &bits, width);
      Taint taint = taint_in_use(step, value, lane);
      if (action == Action::atomic && taint == defined)
        taint = taint_of_load(step, lane, *to.region, part.offset, width);
      to.region->taints.set(part.offset, width, taint);
    }
    operation.complete_tx(address_in_inputs(step, 2, lane), to.size);
  });
}

Handler decode_async_store(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("mbarrier::complete_tx::bytes")) return nullptr;
  Instruction& instruction = decoder.instruction;
  take_space(decoder);
  decoder.take_one_of({"weak", "relaxed"});
  decoder.take("cluster");
  decoder.take_one_of({"v2", "v4"});
  if (decoder.statement.opcode == "red") {
    const auto form = decoder.take_one_of({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
    if (!form) return nullptr;
    auto update = static_cast<AsyncUpdate>(*form + 1);
    if (decoder.type() == "s32" && update == AsyncUpdate::min) update = AsyncUpdate::signed_min;
    if (decoder.type() == "s32" && update == AsyncUpdate::max) update = AsyncUpdate::signed_max;
    instruction.variant = static_cast<uint32_t>(update);
  }
  instruction.target = ptx::size_of_type(decoder.type());
  if (instruction.target > sizeof(uint64_t)) return nullptr;
  instruction.has_effect = true;
  read_address_and_offset(decoder, 0);
  read_address_and_offset(decoder, 2);
  decoder.read(1);
  return store_asynchronously;
}

const Opcodes cluster_opcodes = {
    {"barrier", decode_cluster_barrier},
    {"mapa", decode_cluster_address<map_address>},
    {"getctarank", decode_cluster_address<get_rank>},
    {"st", decode_async_store},
    {"red", decode_async_store},
};

}  // namespace
}  // namespace warpschool::sim
