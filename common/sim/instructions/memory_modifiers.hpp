/// @file
/// The modifiers that loads, stores, atomics and fences share.
#pragma once

#include "sim/exec/decoder.hpp"

namespace warpschool::sim {

/// Takes the statement's state space into the instruction. Global, constant and parameter addresses are
/// generic ones here, so only shared and local need telling apart.
inline void take_space(Decoder& decoder) {
  if (decoder.take_one_of({"shared", "shared::cta"})) decoder.instruction.space = Space::shared;
  if (decoder.take("local")) decoder.instruction.space = Space::local;
  decoder.take_one_of({"global", "const"});
}

/// Takes the statement's scope and memory order into the instruction.
/// @param decoder       The statement.
/// @param default_scope Its scope if it names none.
inline void take_ordering(Decoder& decoder, Scope default_scope) {
  Ordering& ordering = decoder.instruction.ordering;
  ordering.is_volatile = decoder.take("volatile");
  ordering.releases = decoder.take_one_of({"release", "acq_rel", "sc"}).has_value();
  decoder.take_one_of({"weak", "relaxed", "acquire"});  // Every strong read counts as acquiring.
  const bool is_device_wide = decoder.take_one_of({"gpu", "sys", "gl"}) || ordering.is_volatile;
  ordering.scope = decoder.take("cta") ? Scope::block : is_device_wide ? Scope::device : default_scope;
}

}  // namespace warpschool::sim
