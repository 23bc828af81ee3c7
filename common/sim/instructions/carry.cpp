/// @file
/// Sums that read or write the carry flag, from which nvcc builds 128-bit arithmetic. The flag is one more
/// register of the function.
#include "sim/instructions/lanewise.hpp"
#include "sim/instructions/products.hpp"

namespace warpschool::sim {
namespace {

/// The two numbers that an instruction adds, given its three operands.
using Terms = std::pair<uint64_t, uint64_t>;

Terms terms_of_sum(uint64_t a, uint64_t b, uint64_t) { return {a, b}; }

/// a - b is a + ~b + 1. So after a subtraction the flag is set if there was no borrow, as on a GPU.
Terms terms_of_difference(uint64_t a, uint64_t b, uint64_t) { return {a, ~b}; }

template <class T, auto product>
Terms terms_of_product(uint64_t a, uint64_t b, uint64_t c) {
  return {product(from_bits<T>(a), from_bits<T>(b)), c};
}

/// The last input is the carry that goes in; a second output, if there is one, takes the one that comes out.
template <class T, auto terms>
void add_with_carry(Step& step) {
  using Bits = std::make_unsigned_t<T>;
  propagate_taints(step);
  const Register& carry = step.in(step.instruction->inputs.size() - 1);
  for_each_lane(step.lanes, [&](int lane) {
    const auto [x, y] = terms(step.in(0).bits[lane], step.in(1).bits[lane], step.in(2).bits[lane]);
    const Wide<Bits> sum =
        Wide<Bits>{from_bits<Bits>(x)} + from_bits<Bits>(y) + from_bits<bool>(carry.bits[lane]);
    step.out().bits[lane] = static_cast<Bits>(sum);
    if (step.instruction->outputs.size() == 2)
      step.out(1).bits[lane] = static_cast<uint64_t>(sum >> 8 * sizeof(T));
  });
}

Handler decode_carry(Decoder& decoder) {
  const std::string& opcode = decoder.statement.opcode;
  const bool subtracts = opcode.starts_with("sub");
  const bool reads_flag = opcode.ends_with('c');
  const bool writes_flag = decoder.take("cc");
  if (!reads_flag && !writes_flag) return nullptr;
  const Handler handler = decoder.plain(by_type(Words(), decoder.type(), [&]<class T>() -> Handler {
    using Bits = std::make_unsigned_t<T>;
    if (subtracts) return add_with_carry<Bits, terms_of_difference>;
    if (opcode.starts_with("add")) return add_with_carry<Bits, terms_of_sum>;
    if (decoder.take("lo")) return add_with_carry<Bits, terms_of_product<Bits, low_product<Bits>>>;
    return decoder.take("hi") ? add_with_carry<Bits, terms_of_product<T, high_product<T>>> : nullptr;
  }));

  Instruction& instruction = decoder.instruction;
  if (instruction.outputs.size() != 1) return nullptr;
  const Slot flag = decoder.builder.frame_register("the carry flag");
  decoder.read(reads_flag ? flag : decoder.builder.constant(subtracts ? 1 : 0));
  if (writes_flag) instruction.outputs.push_back(flag);
  return handler;
}

const Opcodes carry_opcodes = {
    {"add", decode_carry},  {"addc", decode_carry}, {"sub", decode_carry},
    {"subc", decode_carry}, {"mad", decode_carry},  {"madc", decode_carry},
};

}  // namespace
}  // namespace warpschool::sim
