/// @file
/// Follows values backwards through a function's statements.
#include "sim/exec/read_modify_write.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace warpschool::sim {
namespace {

using ptx::Operand;
using ptx::Statement;

bool has_modifier(const Statement& statement, std::string_view modifier) {
  return std::ranges::count(statement.modifiers, modifier) > 0;
}

/// A debug build calls atomicCAS and does not inline it.
bool calls_cas(const Statement& statement) {
  return statement.opcode == "call" && std::ranges::any_of(statement.operands, [](const Operand& operand) {
           return operand.name.find("tomicCAS") != std::string::npos;
         });
}

/// Whether an operand is a place such as `[%SP+8]`, where a debug build keeps a variable whose address is
/// taken.
bool is_on_stack(const Operand& address) {
  return address.items.size() == 1 && address.items[0].name == "%SP";
}

/// Where the values of a function's registers come from.
class DataFlow {
 public:
  explicit DataFlow(const std::vector<Statement>& statements) : statements_(statements) {
    for (size_t at = 0; at < statements.size(); ++at) {
      const Statement& statement = statements[at];
      if (statement.operands.empty()) continue;
      if (statement.opcode == "st" && is_on_stack(statement.operands[0]))
        stacked_[statement.operands[0].items[0].bits].push_back(statement.operands.back());
      if (statement.operands[0].form == Operand::Form::name)
        writers_[statement.operands[0].name].push_back(at);
      if (statement.operands[0].form != Operand::Form::group) continue;
      for (const Operand& item : statement.operands[0].items) writers_[item.name].push_back(at);
    }
  }

  /// The arguments of the call at this statement, or of the one whose result it fetches.
  [[nodiscard]] std::vector<Operand> arguments_of(size_t at) const {
    while (at > 0 && statements_[at].opcode != "call") --at;
    std::vector<Operand> arguments;
    for (; at > 0 && statements_[at - 1].opcode == "st" && has_modifier(statements_[at - 1], "param"); --at)
      arguments.insert(arguments.begin(), statements_[at - 1].operands.back());
    return arguments;
  }

  /// The loads from memory whose values an operand may have been computed from, by way of registers and,
  /// if asked, of variables on the stack.
  [[nodiscard]] std::set<size_t> loads_behind(const Operand& value, bool through_stack) const {
    std::set<size_t> loads;
    std::set<size_t> seen;
    for (std::vector<Operand> pending{value}; !pending.empty();) {
      const Operand operand = pending.back();
      pending.pop_back();
      pending.insert(pending.end(), operand.items.begin(), operand.items.end());
      for (const size_t at : writers_of(operand)) {
        const Statement& writer = statements_[at];
        if (!seen.insert(at).second || writer.opcode == "atom") continue;
        std::vector<Operand> inputs(writer.operands.begin() + 1, writer.operands.end());
        if (writer.opcode == "ld" && !has_modifier(writer, "param")) {
          loads.insert(at);
          if (!through_stack || !is_on_stack(writer.operands.back())) continue;
          if (const auto stored = stacked_.find(writer.operands.back().items[0].bits);
              stored != stacked_.end())
            pending.insert(pending.end(), stored->second.begin(), stored->second.end());
          continue;
        }
        if (writer.opcode == "ld")
          inputs = fetches_result(writer) ? arguments_of(at) : std::vector<Operand>{};
        pending.insert(pending.end(), inputs.begin(), inputs.end());
      }
    }
    return loads;
  }

  /// Whether two operands are one register, or are computed in the same way from the same registers.
  [[nodiscard]] bool are_same(const Operand& first, const Operand& second, int depth = 0) const {
    constexpr int deepest = 8;
    const Operand one = without_copies(first);
    const Operand other = without_copies(second);
    if (one.form != other.form || one.bits != other.bits || depth == deepest) return false;
    const auto all_same = [&](const std::vector<Operand>& a, const std::vector<Operand>& b, size_t from) {
      return std::equal(a.begin() + from, a.end(), b.begin() + from, b.end(),
                        [&](const Operand& x, const Operand& y) { return are_same(x, y, depth + 1); });
    };
    if (one.name == other.name) return all_same(one.items, other.items, 0);
    const Statement* a = only_writer_of(one);
    const Statement* b = only_writer_of(other);
    return a != nullptr && b != nullptr && a->opcode == b->opcode && a->modifiers == b->modifiers &&
           !fetches_result(*a) && all_same(a->operands, b->operands, 1);
  }

 private:
  static bool fetches_result(const Statement& load) {
    const std::vector<Operand>& address = load.operands.back().items;
    return !address.empty() && address[0].name.starts_with("retval");
  }

  [[nodiscard]] std::vector<size_t> writers_of(const Operand& operand) const {
    const auto found = writers_.find(operand.name);
    return found == writers_.end() || operand.form != Operand::Form::name ? std::vector<size_t>{}
                                                                          : found->second;
  }

  [[nodiscard]] const Statement* only_writer_of(const Operand& operand) const {
    const std::vector<size_t> writers = writers_of(operand);
    return writers.size() == 1 ? &statements_[writers[0]] : nullptr;
  }

  /// Looks through moves, conversions between state spaces, and additions of a number.
  [[nodiscard]] Operand without_copies(Operand operand) const {
    for (size_t steps = 0; steps < statements_.size(); ++steps) {
      const Statement* writer = only_writer_of(operand);
      if (writer == nullptr || writer->operands.size() < 2 || writer->operands[1].form != Operand::Form::name)
        break;
      const Operand& last = writer->operands.back();
      const bool adds_number = writer->opcode == "add" && last.form == Operand::Form::integer;
      if (!adds_number && writer->opcode != "mov" && writer->opcode != "cvta") break;
      operand = {.name = writer->operands[1].name,
                 .bits = operand.bits + writer->operands[1].bits + (adds_number ? last.bits : 0)};
    }
    return operand;
  }

  const std::vector<Statement>& statements_;
  std::unordered_map<std::string, std::vector<size_t>> writers_;
  std::unordered_map<uint64_t, std::vector<Operand>> stacked_;  ///< What is stored at each offset from %SP.
};

/// The `%rd1+8` of `[%rd1+8]`.
const Operand& inside_brackets(const Operand& address) {
  return address.items.empty() ? address : address.items[0];
}

}  // namespace

void mark_read_modify_writes(const std::vector<Statement>& statements, std::vector<Instruction>& code) {
  std::optional<DataFlow> flow;  // Few functions need one.
  const auto loads_written_back = [&](const Operand& address, const Operand& value, bool is_cas) {
    std::set<size_t> loads = flow->loads_behind(value, is_cas);
    std::erase_if(loads, [&](size_t load) {
      return !flow->are_same(inside_brackets(statements[load].operands.back()), inside_brackets(address));
    });
    return loads;
  };

  for (size_t at = 0; at < statements.size(); ++at) {
    const Statement& statement = statements[at];
    const bool is_cas =
        (statement.opcode == "atom" && has_modifier(statement, "cas")) || calls_cas(statement);
    const bool is_volatile_store = statement.opcode == "st" && has_modifier(statement, "volatile");
    if (!is_cas && !is_volatile_store) continue;
    if (!flow) flow.emplace(statements);

    std::vector<Operand> operands = statement.opcode == "call" ? flow->arguments_of(at) : statement.operands;
    if (statement.opcode == "atom" && !operands.empty()) operands.erase(operands.begin());
    if (operands.size() < 2) continue;
    for (const size_t load : loads_written_back(operands[0], operands[1], is_cas)) {
      (is_cas ? code[load].ordering.starts_cas_loop : code[at].ordering.is_update) = true;
    }
  }
}

}  // namespace warpschool::sim
