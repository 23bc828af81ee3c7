/// @file
/// Fetches a variable's bits, and names what a pointer points to.
#include "sim/exec/variable_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/device/float_format.hpp"

namespace warpschool::sim {
namespace {

uint64_t bits_at(const Region& region, size_t offset, size_t size) {
  uint64_t bits = 0;
  std::memcpy(&bits, region.data + offset, size);
  return bits;
}

/// The variable that lies at the start of a region of local memory, or null.
const ptx::SourceVariable* variable_in(const Step& step, const Region& region) {
  for (const Activation& activation : activations_of(step)) {
    for (const UserVariable& variable : activation.variables().variables) {
      if (!variable.bytes.empty() && &activation.frame->locals[variable.bytes[0].local] == &region &&
          variable.bytes[0].offset == 0)
        return &variable.source;
    }
  }
  return nullptr;
}

/// A buffer has no name at run time, and neither has local memory. They take that of the kernel's parameter
/// that points to them, or of the variable that lies there.
std::string name_of_region(const Step& step, const Region& region) {
  if (!region.label.name.empty()) return region.label.name;
  if (const ptx::SourceVariable* variable = variable_in(step, region)) return variable->name;
  const Region& arguments = step.executor.parameters;
  for (const Activation& activation : activations_of(step)) {
    for (const UserVariable& variable : activation.variables().variables) {
      const std::vector<ptx::Scalar>& scalars = variable.source.type.scalars;
      if (variable.argument && scalars[0].form == ptx::Scalar::Form::pointer &&
          *variable.argument + scalars[0].offset + sizeof(uint64_t) <= arguments.size &&
          bits_at(arguments, *variable.argument + scalars[0].offset, sizeof(uint64_t)) ==
              region.address + region.label.begin)
        return variable.source.name + scalars[0].path;
    }
  }
  return region.label.space == Space::local ? "local" : "buffer";
}

/// The region that a pointer points into or near, and its offset from the first usable byte.
std::pair<const Region*, int64_t> target_of(const Step& step, uint64_t pointer) {
  const Region* region = step.executor.region_near(pointer, step.block, step.warp);
  if (region == nullptr) return {nullptr, 0};
  if (is_shared_pointer(pointer)) pointer = without_rank(pointer);
  return {region, static_cast<int64_t>(pointer - region->address - region->label.begin)};
}

std::string pointer_text(const Step& step, uint64_t pointer, size_t target_size) {
  if (pointer == 0) return "nullptr";
  const auto [region, offset] = target_of(step, pointer);
  if (region == nullptr || region == &step.executor.parameters) return fmt::format("{:#x}", pointer);
  const Label& label = region->label;
  const std::string name = name_of_region(step, *region);
  if (const ptx::SourceVariable* local = variable_in(step, *region);
      local != nullptr && !local->type.name.ends_with(']'))
    return offset == 0 ? "&" + name : fmt::format("byte {} of {}", offset, name);
  const bool is_variable = region->is_variable || region->belongs_to_block();
  if (is_variable && offset == 0 && label.end - label.begin == target_size) return "&" + name;
  const auto size = static_cast<int64_t>(label.element_size != 0 ? label.element_size : target_size);
  if (size == 0 || offset % size != 0) return fmt::format("byte {} of {}", offset, name);
  return "&" + name + subscripts(label.extents, offset / size);
}

}  // namespace

std::vector<Activation> activations_of(const Step& step) {
  const Frame* frame = step.path.frame;
  const std::vector<Instruction>& code = frame->function->code;
  // A path that has just called or returned is in another function than its instruction.
  if (std::less()(step.instruction, &code.front()) || std::less()(&code.back(), step.instruction)) return {};
  std::vector<Activation> activations;
  for (auto at = static_cast<uint32_t>(step.instruction - code.data()); frame != nullptr;) {
    if (frame->function->variables != nullptr) activations.push_back({frame, at});
    at = frame->return_to - 1;
    frame = frame->caller;
  }
  return activations;
}

size_t offset_in_region(const Region& region, const LocalBytes& bytes, int lane) {
  return lane * region.size + region.label.begin + bytes.offset;
}

ScalarValues values_of(const Step& step, const Activation& activation, const VariablePart& part) {
  const UserVariable& variable = *part.variable;
  const ptx::Scalar& scalar = variable.source.type.scalars[part.scalar];
  const Frame& frame = *activation.frame;
  ScalarValues values;
  if (const Assignment* assignment = activation.variables().assignment_at(variable, activation.at)) {
    const Slot slot = assignment->slot;
    const Register& holder = slot.bank == Bank::frame      ? frame.registers[slot.index]
                             : slot.bank == Bank::constant ? frame.function->constants[slot.index]
                                                           : step[slot];
    values = {holder.bits, ~holder.undefined};
  } else if (!variable.bytes.empty()) {
    const Region& region = frame.locals[variable.bytes[part.scalar].local];
    values.known = lanes_where([&](int lane) {
      const size_t offset = offset_in_region(region, variable.bytes[part.scalar], lane);
      values.bits[lane] = bits_at(region, offset, scalar.size);
      return region.taints.is_defined(offset) && region.taints.is_defined(offset + scalar.size - 1);
    });
  } else if (variable.argument && variable.is_read_in_place) {
    const size_t offset = *variable.argument + scalar.offset;
    const Region& arguments = step.executor.parameters;
    if (offset + scalar.size > arguments.size || activation.variables().has_lost_assignment(variable))
      return {};
    values.bits.fill(bits_at(arguments, offset, scalar.size));
    values.known = all_lanes;
  } else if (variable.source.constant && variable.source.type.scalars.size() == 1) {
    values.bits.fill(*variable.source.constant);
    values.known = all_lanes;
  }
  return values;
}

std::string text_of(const Step& step, const ptx::Scalar& scalar, uint64_t bits) {
  using ScalarForm = ptx::Scalar::Form;
  const size_t unused = 64 - 8 * scalar.size;
  switch (scalar.form) {
    case ScalarForm::boolean: return (bits << unused) != 0 ? "true" : "false";
    case ScalarForm::signed_integer: return std::to_string(static_cast<int64_t>(bits << unused) >> unused);
    case ScalarForm::unsigned_integer: return std::to_string(bits << unused >> unused);
    case ScalarForm::half: return fmt::format("{:.5g}", formats::f16.value_of(bits));
    case ScalarForm::bfloat16: return fmt::format("{:.4g}", from_bits<float>(bits << 16));
    case ScalarForm::pointer: return pointer_text(step, bits, scalar.target_size);
    default:
      return scalar.size == sizeof(float) ? fmt::format("{}", from_bits<float>(bits))
                                          : fmt::format("{}", from_bits<double>(bits));
  }
}

NamedValues index_values(const Step& step, int lane, bool whole_line) {
  constexpr size_t most_values = 6;
  const std::vector<Activation> activations = activations_of(step);
  if (activations.empty()) return {};
  const Activation& innermost = activations.front();
  NamedValues named;
  for (const VariablePart& part : innermost.variables().index_at(innermost.at, whole_line)) {
    const ptx::Scalar& scalar = part.variable->source.type.scalars[part.scalar];
    const std::string name = part.variable->source.name + scalar.path;
    const ScalarValues values = values_of(step, innermost, part);
    if (!has_lane(values.known, lane) ||
        std::ranges::count(named, name, &NamedValues::value_type::first) != 0)
      continue;
    // A pointer to the start of an array says nothing that the finding does not.
    if (scalar.form == ptx::Scalar::Form::pointer && values.bits[lane] != 0 &&
        target_of(step, values.bits[lane]).second == 0)
      continue;
    named.emplace_back(name, text_of(step, scalar, values.bits[lane]));
    if (named.size() == most_values) break;
  }
  return named;
}

}  // namespace warpschool::sim
