/// @file
/// Hopper's atomics: on bf16, and on vectors of floats or halves. A vector's elements are each atomic, but
/// the whole is not.
#include "sim/instructions/atomic.hpp"
#include "sim/instructions/half.hpp"
#include "sim/instructions/real_arithmetic.hpp"

namespace warpschool::sim {
namespace {

/// An atomic's modifiers, as Instruction::variant.
struct VectorAtomic {
  enum class Operation : uint8_t { add, min, max };

  Operation operation = Operation::add;
  uint8_t register_bytes = 0;
  bool is_float = false;
  bool is_bfloat16 = false;

  [[nodiscard]] double combine(double old, double value) const {
    if (operation == Operation::add) return old + value;
    return operation == Operation::min ? Arithmetic<double>::minimum(old, value)
                                       : Arithmetic<double>::maximum(old, value);
  }

  /// What one register's worth of memory becomes. As a single float does, a vector flushes subnormals.
  [[nodiscard]] uint64_t update(uint64_t old, uint64_t value) const {
    if (is_float)
      return to_bits(canonical(flushed(flushed(from_bits<float>(old)) + flushed(from_bits<float>(value)))));
    const FloatFormat& format = is_bfloat16 ? formats::bf16 : formats::f16;
    const auto part = [&](int shift) -> uint64_t {
      return half_result(combine(format.value_of(old >> shift), format.value_of(value >> shift)), {}, format);
    };
    return part(0) | part(half_bits) << half_bits;
  }
};

void update_vector(Step& step) {
  const auto atomic = std::bit_cast<VectorAtomic>(step.instruction->variant);
  const size_t count = step.instruction->inputs.size() - 1;
  const size_t bytes = atomic.register_bytes;
  Accesses accesses(step, Action::atomic, count * bytes);
  while (accesses.next()) {
    Region& region = *accesses.region;
    for_each_lane(accesses.lanes, [&](int lane) {
      // All operands are read first, since any of them may be an output too.
      std::array<std::pair<uint64_t, Taint>, 8> found{};
      for (size_t n = 0; n < count; ++n) {
        const size_t offset = accesses.offsets[lane] + n * bytes;
        auto& [old, old_taint] = found[n];
        std::memcpy(&old, region.data + offset, bytes);
        const uint64_t updated = atomic.update(old, step.in(n + 1).bits[lane]);
        std::memcpy(region.data + offset, &updated, bytes);
        old_taint = taint_of_load(step, lane, region, offset, bytes);
        const Taint taint = old_taint != defined ? old_taint : taint_in_use(step, step.in(n + 1), lane);
        region.taints.set(offset, bytes, taint == defined ? defined : taint | computed);
      }
      for (size_t n = 0; n < step.instruction->outputs.size(); ++n) {
        step.out(n).bits[lane] = found[n].first;
        step.out(n).set_taint(lane, found[n].second);
      }
    });
  }
  end_strong_access(step, accesses, false);
}

template <class T>
T add_bfloat16(T old, T value, T) {
  return static_cast<T>(VectorAtomic{.is_bfloat16 = true}.update(old, value));
}

Handler decode_vector_atomic(Decoder& decoder) {
  const std::string_view type = decoder.type();
  const std::optional<uint32_t> operation = decoder.take_one_of({"add", "min", "max"});
  const bool is_narrow = (is_half(type) || is_bfloat16(type)) && decoder.take("noftz");
  if (!operation || (!is_narrow && (type != "f32" || *operation != 0))) return nullptr;
  if (!decoder.take_one_of({"v2", "v4", "v8"})) {
    if (!is_bfloat16(type) || *operation != 0) return nullptr;
    return decode_atomic(decoder, type == "bf16" ? atomically<uint16_t, add_bfloat16<uint16_t>>
                                                 : atomically<uint32_t, add_bfloat16<uint32_t>>);
  }
  decoder.instruction.variant = std::bit_cast<uint32_t>(
      VectorAtomic{static_cast<VectorAtomic::Operation>(*operation),
                   static_cast<uint8_t>(ptx::size_of_type(type)), !is_narrow, is_bfloat16(type)});
  decode_atomic(decoder, update_vector);
  decoder.instruction.space = Space::global;  // No other memory has them, even through a generic pointer.
  const size_t count = decoder.instruction.inputs.size() - 1;
  return count <= 8 && decoder.instruction.outputs.size() <= count ? update_vector : nullptr;
}

const Opcodes vector_atomic_opcodes = {{"atom", decode_vector_atomic}, {"red", decode_vector_atomic}};

}  // namespace
}  // namespace warpschool::sim
