/// @file
/// The simulator's cards, as users and lessons name them.
#pragma once

#include <string>

#include "sim/device/device_spec.hpp"

namespace warpschool {

/// One of the simulator's cards.
using Card = sim::DeviceSpec;

/// All of them, oldest first.
using sim::cards;

/// The card for code that asks for no other.
inline constexpr const Card& default_card = *sim::cards.front();

/// The card that runs all that any other does.
inline constexpr const Card& newest_card = *sim::cards.back();

/// The oldest card that runs code for an architecture, such as 80, or null.
using sim::oldest_card_for;

/// The cards' names, as "turing, ampere or hopper".
std::string card_choices();

/// The card of this name.
/// @throws Error, listing the cards, if there is none.
const Card& find_card(const std::string& name);

/// What to build for so that all of a card's instructions can be used: "75", "80" or "90a".
std::string architecture_of(const Card& card);

/// Whether a real GPU of this compute capability, times ten, runs all code for the card. Code for an
/// architecture-specific target, such as 90a, runs on no later generation.
bool can_stand_in_for(int compute_capability, const Card& card);

}  // namespace warpschool
