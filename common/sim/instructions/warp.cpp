/// @file
/// Shuffles, votes, matches, reductions and elections. exec/collective.hpp brings their lanes together.
#include <algorithm>

#include "sim/exec/collective.hpp"
#include "sim/instructions/lanewise.hpp"

namespace warpschool::sim {
namespace {

enum class Direction { up, down, butterfly, index };

constexpr int outside_segment = -1;

/// The lane that a shuffle reads, or `outside_segment` if that lies outside the lane's segment of the warp.
/// `bounds` holds the lane bits that name a segment in its second byte, and the segment's edge in its first.
template <Direction direction>
int source_lane(int lane, int amount, int bounds) {
  const int segment_bits = bounds >> 8 & 31;
  const int first = lane & segment_bits;
  const int edge = first | (bounds & 31 & ~segment_bits);
  amount &= 31;
  const int source = direction == Direction::up          ? lane - amount
                     : direction == Direction::down      ? lane + amount
                     : direction == Direction::butterfly ? lane ^ amount
                                                         : first | (amount & ~segment_bits);
  const bool inside = direction == Direction::up ? source >= edge : source <= edge;
  return inside ? source : outside_segment;
}

Taint taint_of_absent_lane(const Step& step, int lane, int source) {
  return new_taint(step, lane, Origin::Cause::absent_lane, "", [&](Origin& origin) {
    origin.source_lane = source;
    origin.source_is_live = has_lane(step.warp.live, source);
  });
}

/// Gives one lane what it reads from `source`, where that may be undefined.
void shuffle_with_taint(const Step& step, int lane, int source) {
  const Register& values = step.warp.exchange.values;
  const bool is_present = has_lane(partners_of(step, lane), source);
  const Taint taint = has_lane(step.in(1).undefined, lane) ? taint_in_use(step, step.in(1), lane)
                      : is_present                         ? values.taint(source)
                                                           : taint_of_absent_lane(step, lane, source);
  step.out().bits[lane] = is_present ? values.bits[source] : 0;
  step.out().set_taint(lane, taint);
}

template <Direction direction>
void shuffle(Step& step) {
  const Register& values = step.warp.exchange.values;
  const Register& amounts = step.in(1);
  const Register& bounds = step.in(2);
  PerLane<int> named{};
  PerLane<uint8_t> sources{};
  LaneMask in_every_mask = all_lanes;
  for (int lane = 0; lane < warp_size; ++lane) {
    named[lane] =
        source_lane<direction>(lane, from_bits<int>(amounts.bits[lane]), from_bits<int>(bounds.bits[lane]));
    sources[lane] = named[lane] == outside_segment ? lane : named[lane];
    in_every_mask &= partners_of(step, lane);
  }

  // Usually the whole warp takes part and all is defined, so that no lane needs a look of its own.
  if ((in_every_mask & step.lanes) == all_lanes && (values.undefined | amounts.undefined) == 0) {
    Register& out = step.out();
    for_independent_lanes(all_lanes, [&](int lane) { out.bits[lane] = values.bits[sources[lane]]; });
    out.undefined = 0;
  } else {
    for_each_lane(step.lanes, [&](int lane) { shuffle_with_taint(step, lane, sources[lane]); });
  }
  if (step.instruction->outputs.size() > 1) {
    Register& is_inside = step.out(1);
    for_independent_lanes(step.lanes,
                          [&](int lane) { is_inside.bits[lane] = named[lane] != outside_segment; });
    is_inside.undefined &= ~step.lanes;
  }
  step.executor.announce(&Observer::on_shuffle, step.place(), step.lanes);
  for (Observer* observer : step.executor.listening_to(Detail::instructions))
    observer->on_shuffled_values(step.place(), step.lanes, {sources, values.bits, step.out().undefined});
}

/// Gives each lane `result(lane, partners)`, which is undefined if any partner brought an undefined value.
template <class Result>
void answer(const Step& step, int output, Result result) {
  const Register& values = step.warp.exchange.values;
  for_each_lane(step.lanes, [&](int lane) {
    const LaneMask partners = partners_of(step, lane);
    const LaneMask unsure = partners & values.undefined;
    step.out(output).bits[lane] = result(lane, partners);
    step.out(output).set_taint(
        lane, unsure == 0 ? defined : taint_in_use(step, values, first_lane(unsure)) | computed);
  });
}

enum class Vote { all, any, uniform, ballot };

template <Vote kind>
void vote(Step& step) {
  const LaneMask set = step.warp.exchange.values.true_lanes();
  const LaneMask ayes = step.instruction->inputs[0].negated ? ~set : set;
  answer(step, 0, [&](int, LaneMask partners) -> uint32_t {
    const LaneMask ballot = ayes & partners;
    if (kind == Vote::ballot) return ballot;
    return kind == Vote::any ? ballot != 0 : ballot == partners || (kind == Vote::uniform && ballot == 0);
  });
}

template <class T, bool all>
void match(Step& step) {
  const auto& values = step.warp.exchange.values.bits;
  const auto alike = [&](int lane, LaneMask partners) {
    return partners &
           lanes_where([&](int other) { return from_bits<T>(values[other]) == from_bits<T>(values[lane]); });
  };
  if (!all) return answer(step, 0, alike);
  answer(step, 0,
         [&](int lane, LaneMask partners) { return alike(lane, partners) == partners ? partners : 0; });
  if (step.instruction->outputs.size() == 1) return;
  answer(step, 1, [&](int lane, LaneMask partners) { return alike(lane, partners) == partners; });
}

/// The operations of `redux`, in the order of Instruction::variant.
template <class T>
T combine_lanes(uint32_t operation, T a, T b) {
  const auto sum = static_cast<T>(to_bits(a) + to_bits(b));
  return std::array<T, 6>{sum, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b}[operation];
}

template <class T>
void reduce_lanes(Step& step) {
  const auto& values = step.warp.exchange.values.bits;
  LaneMask reduced = 0;
  T result{};
  answer(step, 0, [&](int, LaneMask partners) {
    if (std::exchange(reduced, partners) == partners) return to_bits(result);
    result = from_bits<T>(values[first_lane(partners)]);
    for_each_lane(partners & (partners - 1), [&](int lane) {
      result = combine_lanes(step.instruction->variant, result, from_bits<T>(values[lane]));
    });
    return to_bits(result);
  });
}

/// PTX promises only that the same mask elects the same lane. An H100 elects the lowest.
void elect_lane(Step& step) {
  answer(step, 0, [](int, LaneMask partners) { return first_lane(partners); });
  answer(step, 1, [](int lane, LaneMask partners) { return lane == first_lane(partners); });
}

Handler decode_collective(Decoder& decoder, const char* name, Handler finish) {
  if (!decoder.take("sync") || finish == nullptr) return nullptr;
  decoder.instruction.name = name;
  decoder.instruction.finish = finish;
  decoder.instruction.has_effect = decoder.instruction.may_switch = true;
  return decoder.plain(join_collective);
}

Handler decode_shuffle(Decoder& decoder) {
  constexpr Handler handlers[] = {shuffle<Direction::up>, shuffle<Direction::down>,
                                  shuffle<Direction::butterfly>, shuffle<Direction::index>, nullptr};
  return decode_collective(decoder, "shuffle",
                           handlers[decoder.take_one_of({"up", "down", "bfly", "idx"}).value_or(4)]);
}

Handler decode_vote(Decoder& decoder) {
  constexpr Handler handlers[] = {vote<Vote::all>, vote<Vote::any>, vote<Vote::uniform>, vote<Vote::ballot>,
                                  nullptr};
  return decode_collective(decoder, "vote",
                           handlers[decoder.take_one_of({"all", "any", "uni", "ballot"}).value_or(4)]);
}

Handler decode_match(Decoder& decoder) {
  const bool all = decoder.take_one_of({"any", "all"}) == 1U;
  return decode_collective(decoder, "match",
                           by_type(Types<uint32_t, uint64_t>(), decoder.type(), [&]<class T>() -> Handler {
                             return all ? match<T, true> : match<T, false>;
                           }));
}

Handler decode_reduction(Decoder& decoder) {
  const auto operation = decoder.take_one_of({"add", "min", "max", "and", "or", "xor"});
  if (!operation) return nullptr;
  decoder.instruction.variant = *operation;
  return decode_collective(decoder, "reduction",
                           by_type(Types<uint32_t, int32_t>(), decoder.type(),
                                   []<class T>() -> Handler { return reduce_lanes<T>; }));
}

Handler decode_election(Decoder& decoder) {
  return decoder.operand(0).items.size() == 2 ? decode_collective(decoder, "`elect`", elect_lane) : nullptr;
}

void active_mask(Step& step) {
  for_each_lane(step.lanes, [&](int lane) { step.out().bits[lane] = step.lanes; });
  step.out().undefined &= ~step.lanes;
}

const Opcodes warp_opcodes = {
    {"shfl", decode_shuffle},   {"vote", decode_vote},
    {"match", decode_match},    {"redux", decode_reduction},
    {"elect", decode_election}, {"activemask", [](Decoder& decoder) { return decoder.plain(active_mask); }},
};

}  // namespace
}  // namespace warpschool::sim
