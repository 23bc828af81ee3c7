/// @file
/// Keeps the opcode table and collects an instruction's operands.
#include "sim/exec/decoder.hpp"

#include <algorithm>

#include "sim/ptx/phrases.hpp"

namespace warpschool::sim {
namespace {

std::multimap<std::string_view, Decode>& opcode_table() {
  static auto* table = new std::multimap<std::string_view, Decode>;  // Kernels may still run at exit.
  return *table;
}

std::vector<ptx::Operand> items_of(const ptx::Operand& operand) {
  return operand.form == ptx::Operand::Form::group ? operand.items : std::vector{operand};
}

std::string describe(const ptx::Statement& statement) {
  std::string mnemonic = statement.opcode;
  for (const std::string& modifier : statement.modifiers) mnemonic += "." + modifier;
  if (std::ranges::any_of(statement.modifiers,
                          [](const std::string& one) { return one == "sp" || one.starts_with("sp::"); }))
    return "sparse matrices (`" + mnemonic + "`)";
  return "the instruction `" + mnemonic + "`";
}

}  // namespace

Opcodes::Opcodes(std::initializer_list<std::pair<std::string_view, Decode>> entries) {
  opcode_table().insert(entries.begin(), entries.end());
}

Decoder::Decoder(FunctionBuilder& names, const ptx::Statement& parsed) : builder(names), statement(parsed) {
  for (const std::string& modifier : statement.modifiers) {
    (ptx::size_of_type(modifier) != 0 ? types_ : modifiers_).emplace_back(modifier);
  }
}

Instruction Decoder::decode(FunctionBuilder& builder, const ptx::Statement& statement) {
  for (auto [entry, end] = opcode_table().equal_range(statement.opcode); entry != end; ++entry) {
    Decoder decoder(builder, statement);
    decoder.instruction.run = entry->second(decoder);
    if (decoder.instruction.run != nullptr && decoder.modifiers_.empty()) return decoder.instruction;
  }
  throw Unsupported(describe(statement));
}

bool Decoder::take(std::string_view modifier) { return std::erase(modifiers_, modifier) != 0; }

std::optional<uint32_t> Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  for (uint32_t i = 0; i < choices.size(); ++i) {
    if (take(choices.begin()[i])) return i;
  }
  return std::nullopt;
}

const ptx::Operand& Decoder::operand(size_t n) const {
  if (n >= operand_count()) throw Unsupported(describe(statement));
  return statement.operands[n];
}

void Decoder::write(size_t n) {
  for (const ptx::Operand& item : items_of(operand(n))) {
    const Slot slot = builder.slot_of(item, type());
    if (slot.bank != Bank::frame) throw Unsupported(describe(statement));
    instruction.outputs.push_back(slot);
  }
}

void Decoder::read(size_t n) {
  for (const ptx::Operand& item : items_of(operand(n)))
    read(builder.slot_of(item, types_.empty() ? "" : types_.back()));
}

void Decoder::read(Slot slot) { instruction.inputs.push_back(slot); }

void Decoder::read_address(size_t n) {
  if (operand(n).form != ptx::Operand::Form::address || operand(n).items.size() != 1) {
    throw Unsupported(describe(statement));
  }
  const auto [base, offset] = builder.address_of(operand(n).items[0]);
  read(base);
  instruction.offset = offset;
}

Handler Decoder::plain(Handler handler) {
  if (handler == nullptr) return nullptr;
  write(0);
  for (size_t n = 1; n < operand_count(); ++n) read(n);
  return handler;
}

}  // namespace warpschool::sim
