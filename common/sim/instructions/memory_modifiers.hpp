/// @file
/// The modifiers that loads, stores, atomics and fences share.
#pragma once

#include "sim/exec/decoder.hpp"

namespace warpschool::sim {

/// Takes the statement's state space into the instruction. Constant and parameter addresses are generic
/// ones here.
inline void take_space(Decoder& decoder) {
  if (decoder.take_one_of({"shared", "shared::cta"})) decoder.instruction.space = Space::shared;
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
}

}  // namespace warpschool::sim
