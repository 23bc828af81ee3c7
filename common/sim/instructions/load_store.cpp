/// @file
/// `ld` and `st`, of one value or a vector of two or four.
#include "sim/exec/access.hpp"
#include "sim/exec/accumulators.hpp"
#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/memory_modifiers.hpp"

namespace warpschool::sim {
namespace {

template <class T>
T read_as(const void* memory) {
  T value;
  std::memcpy(&value, memory, sizeof value);
  return value;
}

/// Fills the outputs of these lanes from consecutive elements of a region.
template <class T>
void read_region(const Step& step, const Region& region, const PerLane<uint64_t>& offsets, LaneMask lanes) {
  for (size_t n = 0; n < step.instruction->outputs.size(); ++n) {
    Register& out = step.out(n);
    const uint8_t* element = region.data + n * sizeof(T);
    for_independent_lanes(lanes,
                          [&](int lane) { out.bits[lane] = to_bits(read_as<T>(element + offsets[lane])); });
    out.undefined &= ~lanes;
  }
}

/// Makes the outputs undefined where the memory that read_region() has read is.
void read_taints(const Step& step, const Region& region, const PerLane<uint64_t>& offsets, LaneMask lanes,
                 size_t bytes) {
  for (size_t n = 0; n < step.instruction->outputs.size(); ++n) {
    for_each_lane(lanes, [&](int lane) {
      const size_t offset = offsets[lane] + n * bytes;
      if (!region.taints.is_defined(offset)) [[unlikely]]
        step.out(n).set_taint(lane, taint_of_load(step, lane, region, offset, bytes));
    });
  }
}

/// Stores the inputs of these lanes, from the second on, to consecutive elements of a region.
template <class T>
void write_region(const Step& step, Region& region, const PerLane<uint64_t>& offsets, LaneMask lanes) {
  for (size_t n = 1; n < step.instruction->inputs.size(); ++n) {
    const Register& in = step.in(n);
    uint8_t* element = region.data + (n - 1) * sizeof(T);
    for_each_lane(lanes, [&](int lane) { std::memcpy(element + offsets[lane], &in.bits[lane], sizeof(T)); });
  }
}

/// Gives the memory that write_region() has written the taints of the inputs.
void write_taints(const Step& step, Region& region, const PerLane<uint64_t>& offsets, LaneMask lanes,
                  size_t bytes, bool is_contiguous) {
  const size_t count = step.instruction->inputs.size() - 1;
  if (is_contiguous) {
    region.taints.define(offsets[0], warp_size * count * bytes);
  } else if (!region.taints.is_all_defined()) {
    for_each_lane(lanes, [&](int lane) { region.taints.define(offsets[lane], count * bytes); });
  }
  for (size_t n = 0; n < count; ++n) {
    const Register& in = step.in(n + 1);
    for_each_lane(lanes & in.undefined, [&](int lane) {
      const Taint taint = taint_in_use(step, in, lane);
      region.taints.set(offsets[lane] + n * bytes, bytes,
                        region.label.space == Space::local ? taint : taint_after_use(step, taint, lane));
    });
  }
}

/// The next warps will most likely want the rows that follow. The host's own prefetcher is too late for them.
template <class T>
void prefetch_later_row(const uint8_t* row) {
  constexpr size_t row_bytes = sizeof(T) * warp_size;
  constexpr size_t line_bytes = 64;
  const uintptr_t later = reinterpret_cast<uintptr_t>(row) + 4 * row_bytes;
  for (size_t byte = 0; byte < row_bytes; byte += line_bytes)
    __builtin_prefetch(reinterpret_cast<void*>(later + byte));
}

/// As read_region(), for the commonest load: one value for each lane, all side by side.
template <class T>
void read_row(Register& out, const uint8_t* row) {
  prefetch_later_row<T>(row);
  for_independent_lanes(all_lanes,
                        [&](int lane) { out.bits[lane] = to_bits(read_as<T>(row + lane * sizeof(T))); });
  out.undefined = 0;
}

/// As write_region(), for such a store.
template <class T>
void write_row(const Register& in, uint8_t* row) {
  prefetch_later_row<T>(row);
  PerLane<T> values;
  for (int lane = 0; lane < warp_size; ++lane) values[lane] = from_bits<T>(in.bits[lane]);
  std::memcpy(row, values.data(), sizeof values);
}

template <class T>
void load(Step& step) {
  Accesses accesses(step, Action::load, sizeof(T) * step.instruction->outputs.size());
  while (accesses.next()) {
    const Region& region = *accesses.region;
    if (accesses.is_contiguous && step.instruction->outputs.size() == 1) {
      read_row<T>(step.out(), region.data + accesses.offsets[0]);
    } else {
      read_region<T>(step, region, accesses.offsets, accesses.lanes);
    }
    if (!region.taints.is_all_defined())
      read_taints(step, region, accesses.offsets, accesses.lanes, sizeof(T));
  }
  if (accesses.ordering.scope != Scope::none) end_strong_access(step, accesses, true);
}

template <class T>
void store(Step& step) {
  Accesses accesses(step, Action::store, sizeof(T) * (step.instruction->inputs.size() - 1));
  while (accesses.next()) {
    if (accesses.is_contiguous && step.instruction->inputs.size() == 2) {
      write_row<T>(step.in(1), accesses.region->data + accesses.offsets[0]);
    } else {
      write_region<T>(step, *accesses.region, accesses.offsets, accesses.lanes);
    }
    write_taints(step, *accesses.region, accesses.offsets, accesses.lanes, sizeof(T), accesses.is_contiguous);
  }
  if (accesses.ordering.scope != Scope::none) end_strong_access(step, accesses, false);
}

/// Reads a kernel's parameter by name. Its parts are in registers already.
void load_argument(Step& step) {
  for (size_t n = 0; n < step.instruction->outputs.size(); ++n) {
    Register& out = step.out(n);
    for_independent_lanes(step.lanes, [&, bits = step.in(n).bits[0]](int lane) { out.bits[lane] = bits; });
    out.undefined &= ~step.lanes;
  }
}

/// Reads or writes a call's parameter or result by name. Instruction::target is its local variable.
template <class T, Action action>
void access_parameter(Step& step) {
  Region& region = step.path.frame->locals[step.instruction->target];
  PerLane<uint64_t> offsets;
  for (int lane = 0; lane < warp_size; ++lane) offsets[lane] = lane * region.size + step.instruction->offset;
  if (action == Action::load) {
    read_region<T>(step, region, offsets, step.lanes);
    if (!region.taints.is_all_defined()) read_taints(step, region, offsets, step.lanes, sizeof(T));
  } else {
    const bool fills_region =
        step.lanes == all_lanes && sizeof(T) * (step.instruction->inputs.size() - 1) == region.size;
    write_region<T>(step, region, offsets, step.lanes);
    write_taints(step, region, offsets, step.lanes, sizeof(T), fills_region);
  }
}

/// Floats move as bits; only the width matters, and whether a load extends a sign.
template <class Pick>
Handler by_width(const Decoder& decoder, Pick pick) {
  const std::string_view type = decoder.type();
  const std::string as_integer =
      (type.starts_with('s') ? "s" : "u") + std::to_string(8 * ptx::size_of_type(type));
  return by_type(Types<uint8_t, uint16_t, uint32_t, uint64_t, int8_t, int16_t, int32_t, int64_t>(),
                 as_integer, pick);
}

void take_modifiers(Decoder& decoder) {
  take_space(decoder);
  take_ordering(decoder, Scope::none);
  decoder.take_one_of({"v2", "v4"});
  decoder.instruction.ordering.is_read_only = decoder.take("nc");
  decoder.instruction.ordering.bypasses_l1 = decoder.take_one_of({"cg", "cv"}).has_value();
  // Hints to caches, which change no result.
  decoder.take_one_of({"ca", "cs", "lu", "wb", "wt"});
  decoder.take("L2::cache_hint");
  decoder.take_one_of({"L2::64B", "L2::128B", "L2::256B"});
  decoder.take_one_of(
      {"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate"});
}

/// The `param0+4` of an address operand `[param0+4]`.
const ptx::Operand& base_of(const ptx::Operand& address) {
  return address.items.empty() ? address : address.items[0];
}

Handler decode_load(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  take_modifiers(decoder);
  decoder.write(0);
  if (decoder.take("param")) {
    const ptx::Operand& base = base_of(decoder.operand(1));
    instruction.offset = base.bits;
    if (const auto offset = decoder.builder.kernel_parameter(base.name)) {
      const size_t bytes = ptx::size_of_type(decoder.type());
      if (bytes == 0 || bytes > sizeof(uint64_t)) return nullptr;
      for (size_t n = 0; n < instruction.outputs.size(); ++n)
        decoder.read(decoder.builder.argument(
            {*offset + base.bits + n * bytes, bytes, decoder.type().starts_with('s')}));
      instruction.is_copy = instruction.outputs.size() == 1;
      return load_argument;
    }
    if (const auto local = decoder.builder.local_named(base.name)) {
      instruction.target = *local;
      return by_width(decoder, []<class T>() -> Handler { return access_parameter<T, Action::load>; });
    }
    if (!decoder.builder.function().syntax->is_kernel) instruction.space = Space::local;
  }
  decoder.read_address(1);
  instruction.may_switch = instruction.has_effect = instruction.ordering.scope != Scope::none;
  return by_width(decoder, []<class T>() -> Handler { return load<T>; });
}

Handler decode_store(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  take_modifiers(decoder);
  if (decoder.take("param")) {
    const ptx::Operand& base = base_of(decoder.operand(0));
    const auto local = decoder.builder.local_named(base.name);
    if (!local) return nullptr;
    instruction.target = *local;
    instruction.offset = base.bits;
    decoder.read(decoder.builder.constant(0));  // In the place of an address.
    decoder.read(1);
    return by_width(decoder, []<class T>() -> Handler { return access_parameter<T, Action::store>; });
  }
  decoder.read_address(0);
  decoder.read(1);
  instruction.has_effect = true;
  instruction.may_switch = instruction.ordering.scope != Scope::none;
  return by_width(decoder, []<class T>() -> Handler { return store<T>; });
}

const Opcodes load_store_opcodes = {{"ld", decode_load}, {"ldu", decode_load}, {"st", decode_store}};

}  // namespace
}  // namespace warpschool::sim
