/// @file
/// The opcode table, and what a decoder uses to turn one parsed statement into an Instruction.
#pragma once

#include <initializer_list>

#include "sim/exec/function_builder.hpp"

namespace warpschool::sim {

/// One statement on its way to becoming an Instruction.
class Decoder {
 public:
  /// Asks the opcode table for the statement's meaning.
  /// @throws Unsupported if no entry knows it, with all of its modifiers.
  static Instruction decode(FunctionBuilder& builder, const ptx::Statement& statement);

  /// Takes a modifier if the statement has it. One that nobody takes makes the statement unsupported, so
  /// that no modifier is ever ignored by accident.
  bool take(std::string_view modifier);

  /// Takes the first of these modifiers that the statement has, and returns its place in the list.
  std::optional<uint32_t> take_one_of(std::initializer_list<std::string_view> choices);

  /// The statement's nth type modifier, such as "f32"; empty if it has fewer.
  [[nodiscard]] std::string_view type(size_t n = 0) const { return n < types_.size() ? types_[n] : ""; }

  /// The nth operand.
  [[nodiscard]] const ptx::Operand& operand(size_t n) const;

  /// How many operands the statement has.
  [[nodiscard]] size_t operand_count() const { return statement.operands.size(); }

  /// Adds the nth operand to the outputs; for a group, each of its items.
  void write(size_t n);

  /// Adds the nth operand to the inputs; for a group, each of its items.
  void read(size_t n);

  /// Adds a slot to the inputs.
  void read(Slot slot);

  /// Adds the nth operand, an address in brackets, to the inputs and sets the instruction's offset.
  void read_address(size_t n);

  /// Writes the first operand and reads all others, as most instructions do, and returns the handler.
  Handler plain(Handler handler);

  FunctionBuilder& builder;         ///< Knows the function's names.
  const ptx::Statement& statement;  ///< What is being decoded.
  Instruction instruction;          ///< The result.

 private:
  Decoder(FunctionBuilder& names, const ptx::Statement& parsed);

  std::vector<std::string_view> modifiers_;
  std::vector<std::string_view> types_;
};

/// Decodes the forms of an opcode that it knows and returns their handler. For others it returns null, and
/// the opcode's next entry is asked: integer, float and half `add` each have their own.
using Decode = Handler (*)(Decoder&);

/// Adds entries to the opcode table when the library is loaded. Each file in instructions/ ends with one.
struct Opcodes {
  /// Adds these opcodes with their decoders.
  Opcodes(std::initializer_list<std::pair<std::string_view, Decode>> entries);
};

}  // namespace warpschool::sim
