/// @file
/// Looks cards up.
#include "course/card.hpp"

#include <fmt/core.h>

#include "report/text.hpp"
#include "support/error.hpp"

namespace warpschool {

std::string card_choices() { return report::alternatives(sim::card_names); }

const Card& find_card(const std::string& name) {
  if (const Card* card = sim::card_named(name)) return *card;
  throw Error(fmt::format("There is no card `{}`. Choose {}.", name, card_choices()));
}

std::string architecture_of(const Card& card) {
  // `wgmma` and `setmaxnreg` exist only in Hopper's architecture-specific target.
  return fmt::format("{}{}", card.compute_capability, card.name == sim::hopper.name ? "a" : "");
}

bool can_stand_in_for(int compute_capability, const Card& card) {
  return architecture_of(card).ends_with('a') ? compute_capability == card.compute_capability
                                              : compute_capability >= card.compute_capability;
}

}  // namespace warpschool
