/// @file
/// `cp.async.bulk` and `cp.reduce.async.bulk` on plain bytes, and the groups in which bulk stores complete.
#include "sim/instructions/bulk_copy.hpp"

namespace warpschool::sim {
namespace {

void copy_in_bulk(const BulkCopy& copy) {
  const auto size = static_cast<uint32_t>(copy.value(BulkCopy::first_own));
  if (size % bulk_chunk_bytes != 0) copy.fail({.reason = BadBulkCopy::Reason::ragged_size, .bytes = size});
  const auto find = [&](uint64_t address, Action action, Space space) {
    return copy.find({.action = action, .address = address, .bytes = size, .alignment = bulk_chunk_bytes},
                     space);
  };
  const BulkRoute route = copy.form.route;
  const AsyncOperation operation(copy.step, copy.lane,
                                 route == BulkRoute::store ? Agent::bulk_store : Agent::bulk_load);
  Bytes from;
  if (size != 0) {
    from = route == BulkRoute::load || route == BulkRoute::multicast
               ? find(copy.global(BulkCopy::source), Action::load, Space::global)
               : find(copy.shared(BulkCopy::source), Action::load, Space::shared);
    operation.touch(from, Action::load);
  }
  const auto write = [&](uint64_t address, Space space) {
    if (size == 0) return;
    const Bytes to = find(address, copy.action(), space);
    operation.touch(to, copy.action());
    reduce_bytes(copy.step, copy.lane, copy.form.reduction, copy.form.type, to, from);
  };
  if (route == BulkRoute::store) return write(copy.global(BulkCopy::destination), Space::global);
  copy.for_each_receiver([&](uint64_t destination, uint64_t mbarrier) {
    write(destination, Space::shared);
    operation.complete_tx(mbarrier, size);
  });
}

/// The type that a bulk reduction's statement names.
std::optional<ElementType> take_reduced_type(Decoder& decoder) {
  using enum ElementType;
  constexpr std::pair<std::string_view, ElementType> types[] = {
      {"b32", u32}, {"u32", u32}, {"s32", s32},   {"b64", u64}, {"u64", u64},
      {"s64", s64}, {"f16", f16}, {"bf16", bf16}, {"f32", f32}, {"f64", f64}};
  for (const auto& [name, type] : types) {
    if (name != decoder.type()) continue;
    if (type == f16 || type == bf16) decoder.take("noftz");
    return type;
  }
  return std::nullopt;
}

Handler decode_bulk_copy(Decoder& decoder) {
  std::optional<BulkForm> form = take_bulk_form(decoder);
  if (!form || decoder.take("tensor")) return nullptr;
  if (form->reduction != Reduction::none) {
    const std::optional<ElementType> type = take_reduced_type(decoder);
    if (!type || !has_reduction(*type, form->reduction)) return nullptr;
    form->type = *type;
  }
  read_bulk_operands(decoder, *form, 3);
  decoder.read(2);
  return for_each_bulk_copy<copy_in_bulk>;
}

Handler decode_bulk_group(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("bulk")) return nullptr;
  Instruction& instruction = decoder.instruction;
  instruction.has_effect = true;
  if (decoder.take("commit_group")) return [](Step& step) { commit_group(step, GroupKind::bulk); };
  if (!decoder.take("wait_group")) return nullptr;
  instruction.variant = decoder.operand(0).bits;
  if (decoder.take("read"))
    return [](Step& step) { wait_for_groups(step, GroupKind::bulk_reads, step.instruction->variant); };
  return [](Step& step) { wait_for_groups(step, GroupKind::bulk, step.instruction->variant); };
}

/// A prefetch into the L2 cache, of bytes or of a box, changes no result.
Handler decode_bulk_prefetch(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("bulk") || !decoder.take("prefetch")) return nullptr;
  for (const std::string& modifier : decoder.statement.modifiers) decoder.take(modifier);
  return [](Step&) {};
}

const Opcodes bulk_copy_opcodes = {
    {"cp", decode_bulk_copy},
    {"cp", decode_bulk_group},
    {"cp", decode_bulk_prefetch},
};

}  // namespace

std::optional<BulkForm> take_bulk_form(Decoder& decoder) {
  if (!decoder.take("async") || !decoder.take("bulk")) return std::nullopt;
  BulkForm form;
  if (decoder.take("reduce")) {
    form.reduction = take_reduction(decoder);
    if (form.reduction == Reduction::none) return std::nullopt;
  }
  const bool has_global = decoder.take("global");
  for (const char* modifier : {"shared", "shared::cta", "shared::cluster", "L2::cache_hint"})
    decoder.take(modifier);
  if (decoder.take("bulk_group")) {
    form.route = BulkRoute::store;
  } else if (!decoder.take("mbarrier::complete_tx::bytes")) {
    return std::nullopt;
  } else if (!has_global) {
    form.route = BulkRoute::to_cluster;
  } else if (decoder.take("multicast::cluster")) {
    form.route = BulkRoute::multicast;
  }
  return form;
}

void read_bulk_operands(Decoder& decoder, BulkForm form, size_t mbarrier_at) {
  const Slot zero = decoder.builder.constant(0);
  const auto read_address = [&](size_t n) {
    const ptx::Operand& address = decoder.operand(n);
    if (address.items.empty()) throw Unsupported("this form of a bulk copy");
    const auto [base, offset] = decoder.builder.address_of(address.items[0]);
    decoder.read(base);
    decoder.read(decoder.builder.constant(offset));
  };
  read_address(0);
  read_address(1);
  if (form.route != BulkRoute::store) read_address(mbarrier_at);
  if (form.route == BulkRoute::multicast) decoder.read(mbarrier_at + 1);
  decoder.instruction.inputs.resize(BulkCopy::first_own, zero);
  decoder.instruction.variant = std::bit_cast<uint32_t>(form);
  decoder.instruction.has_effect = true;
}

Bytes BulkCopy::find(BadBulkCopy range, Space space) const {
  const uint64_t address = range.address;
  Region* region = step.executor.region_near(address, step.block, step.warp);
  const bool is_in_space = region != nullptr && region->belongs_to_block() == (space == Space::shared);
  const bool has_no_rank = space == Space::shared && (address >> rank_shift & 0xff) == no_rank_bits;
  if (is_in_space && !has_no_rank) {
    range.region = region;
    if (space == Space::shared) range.address = without_rank(address);
    const auto reason =
        reason_to_refuse(region, range.address, range.bytes, range.alignment, range.action, space);
    const bool is_misaligned = reason == BadAccess::Reason::misaligned;
    range.reason = is_misaligned ? BadBulkCopy::Reason::misaligned : BadBulkCopy::Reason::outside;
    if (is_misaligned || reason == BadAccess::Reason::outside) fail(range);
  }
  return find_bytes(step, lane, address, range.bytes, range.alignment, range.action, space);
}

void BulkCopy::check_mbarrier_place() const {
  const Region* receiver = step.executor.region_near(shared(destination), step.block, step.warp);
  const Region* counter = step.executor.region_near(shared(mbarrier), step.block, step.warp);
  if (receiver != nullptr && counter != nullptr && receiver->owner != counter->owner)
    fail({.reason = BadBulkCopy::Reason::distant_mbarrier, .region = receiver});
}

void BulkCopy::fail(BadBulkCopy fault) const {
  using Reason = BadBulkCopy::Reason;
  fault.actor = Actor::in(step.place(), lane);
  step.executor.device().announce(&Observer::on_bad_bulk_copy, fault);
  switch (fault.reason) {
    case Reason::misaligned:
    case Reason::map_misaligned: throw KernelFault{KernelFault::Kind::misaligned_address};
    case Reason::outside:
    case Reason::tensor_outside:
    case Reason::tensor_unmapped:
    case Reason::map_unreachable: throw KernelFault{KernelFault::Kind::illegal_address};
    default: throw KernelFault{KernelFault::Kind::failure};
  }
}

}  // namespace warpschool::sim
