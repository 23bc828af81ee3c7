/// @file
/// The modifiers that loads, stores, atomics and fences share.
#pragma once

#include "sim/exec/decoder.hpp"
#include "sim/exec/undefined.hpp"

namespace warpschool::sim {

/// Takes the statement's state space into the instruction. Constant and parameter addresses are generic
/// ones here.
inline void take_space(Decoder& decoder) {
  if (decoder.take_one_of({"shared", "shared::cta", "shared::cluster"}))
    decoder.instruction.space = Space::shared;
  if (decoder.take("local")) decoder.instruction.space = Space::local;
  if (decoder.take("global")) decoder.instruction.space = Space::global;
  decoder.take("const");
}

/// Takes the statement's scope and memory order into the instruction.
/// @param decoder       The statement.
/// @param default_scope Its scope if it names none.
inline void take_ordering(Decoder& decoder, Scope default_scope) {
  Ordering& ordering = decoder.instruction.ordering;
  ordering.is_volatile = decoder.take("volatile");
  const bool does_both = decoder.take_one_of({"acq_rel", "sc"}).has_value();
  ordering.releases = decoder.take("release") || does_both;
  ordering.acquires = decoder.take("acquire") || does_both;
  decoder.take_one_of({"weak", "relaxed"});
  ordering.includes_host = decoder.take("sys") || ordering.is_volatile;
  const bool is_device_wide = decoder.take_one_of({"gpu", "gl"}) || ordering.includes_host;
  ordering.scope = decoder.take("cta") ? Scope::block : is_device_wide ? Scope::device : default_scope;
  if (decoder.take("cluster")) ordering.scope = Scope::cluster;
}

/// For an instruction with several addresses: adds the nth operand to the inputs as two, its base and its
/// offset.
inline void read_address_and_offset(Decoder& decoder, size_t n) {
  decoder.read_address(n);
  decoder.read(decoder.builder.constant(decoder.instruction.offset));
}

/// A lane's generic address from two such inputs, from the nth on. They are in the instruction's state space.
inline uint64_t address_in_inputs(const Step& step, size_t n, int lane) {
  const Register& base = step.in(n);
  require_defined(step, base, UndefinedUse::Use::address);
  const uint64_t address = base.bits[lane] + step.in(n + 1).bits[0];
  return step.instruction->space == Space::shared
             ? step.executor.generic_address(address, base.provenance[lane])
             : address;
}

}  // namespace warpschool::sim
