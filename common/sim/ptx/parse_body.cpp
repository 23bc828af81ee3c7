/// @file
/// Parses a function's body.
#include <array>

#include "sim/ptx/parser.hpp"
#include "sim/ptx/phrases.hpp"

namespace warpschool::ptx {
namespace {

constexpr size_t most_registers = 1 << 20;

/// A pair of braces inside the body. Inline assembly uses them, and may reuse a name from outside.
struct Scope {
  size_t first_statement = 0;
  std::string suffix;                     ///< Makes its names unique.
  std::unordered_set<std::string> names;  ///< The registers and labels declared in it.
};

void rename(Operand& operand, const Scope& scope) {
  if (scope.names.contains(operand.name)) operand.name += scope.suffix;
  for (Operand& item : operand.items) rename(item, scope);
}

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : lexer_(text) {}

  Body parse() && {
    while (!lexer_.at_end()) parse_one();
    if (!scopes_.empty()) lexer_.fail("}");
    return std::move(body_);
  }

 private:
  void parse_one() {
    if (lexer_.accept("{")) {
      scopes_.push_back({body_.statements.size(), "#" + std::to_string(++scopes_opened_)});
    } else if (!scopes_.empty() && lexer_.accept("}")) {
      close_scope();
    } else if (lexer_.accept(".loc")) {
      parse_position();
    } else if (lexer_.peek() == ".reg" || lexer_.peek().starts_with(".reg.")) {
      parse_registers();
    } else if (is_space(lexer_.peek())) {
      body_.variables.push_back(parse_variable(lexer_));
      lexer_.expect(";");
    } else if (lexer_.peek().starts_with('.') || lexer_.peek() == ";") {  // Hints, such as .pragma.
      lexer_.skip_statement();
    } else {
      parse_label_or_statement();
    }
  }

  /// Declares a name in the innermost scope, and returns what it is called in the whole body.
  std::string declare(const std::string& name) {
    if (scopes_.empty()) return name;
    scopes_.back().names.insert(name);
    return name + scopes_.back().suffix;
  }

  /// Renames only now, because a label may be used before it is declared.
  void close_scope() {
    const Scope& scope = scopes_.back();
    for (size_t i = scope.first_statement; i < body_.statements.size(); ++i) {
      Statement& statement = body_.statements[i];
      if (statement.guard) rename(*statement.guard, scope);
      for (Operand& operand : statement.operands) rename(operand, scope);
    }
    scopes_.pop_back();
  }

  /// Reads `.reg .b32 a, b;` or `.reg .b32 %r<3>;`, which declares %r0, %r1 and %r2.
  void parse_registers() {
    bool are_predicates = false;
    while (lexer_.peek().starts_with('.')) are_predicates |= lexer_.take().ends_with(".pred");
    const auto add = [&](const std::string& name) {
      const std::string& unique = *body_.registers.insert(declare(name)).first;
      if (are_predicates) body_.predicates.insert(unique);
    };
    do {
      const std::string name(lexer_.take_word());
      if (lexer_.accept("<")) {
        const size_t count = parse_count(lexer_, most_registers - numbered_registers_);
        numbered_registers_ += count;
        for (size_t i = 0; i < count; ++i) add(name + std::to_string(i));
        lexer_.expect(">");
      } else {
        add(name);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::array<int, 3> parse_file_line_column() {
    std::array<int, 3> numbers{};
    for (int& number : numbers) number = static_cast<int>(parse_count(lexer_));
    return numbers;
  }

  /// Reads `.loc 2 40 3, function_name $L__info_string0, inlined_at 1 14 5`.
  void parse_position() {
    const std::array<int, 3> here = parse_file_line_column();
    Position position{here[0], here[1]};
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        // The caller is the latest position with those numbers, which tells where it was inlined in turn.
        const std::array<int, 3> call = parse_file_line_column();
        if (!latest_position_.contains(call)) add_position(call, {call[0], call[1]});
        position.inlined_at = latest_position_[call];
      } else {
        lexer_.expect("function_name");
        parse_operand(lexer_);
      }
    }
    add_position(here, position);
  }

  void add_position(const std::array<int, 3>& key, const Position& position) {
    latest_position_[key] = static_cast<int>(body_.positions.size());
    body_.positions.push_back(position);
  }

  void parse_label_or_statement() {
    Statement statement{.position = static_cast<int>(body_.positions.size()) - 1};
    if (lexer_.accept("@")) {
      const bool negated = lexer_.accept("!");
      statement.guard = Operand{.name = std::string(lexer_.take_word()), .negated = negated};
    }
    std::string word(lexer_.take_word());
    if (lexer_.accept(":")) {
      body_.labels[declare(word)] = body_.statements.size();
      return;
    }
    while (lexer_.peek().starts_with('.')) word += lexer_.take();  // Inline assembly may write `add .f32`.
    split_mnemonic(word, statement);
    if (lexer_.peek() != ";") {
      do {
        statement.operands.push_back(parse_operand(lexer_));
      } while (lexer_.accept(","));
    }
    lexer_.expect(";");
    body_.statements.push_back(std::move(statement));
  }

  static void split_mnemonic(std::string_view word, Statement& statement) {
    statement.opcode = word.substr(0, word.find('.'));
    for (size_t dot = word.find('.'); dot != std::string_view::npos;) {
      const size_t next = word.find('.', dot + 1);
      statement.modifiers.emplace_back(word.substr(dot + 1, next - dot - 1));
      dot = next;
    }
  }

  Lexer lexer_;
  Body body_;
  std::vector<Scope> scopes_;
  size_t scopes_opened_ = 0;
  size_t numbered_registers_ = 0;
  std::map<std::array<int, 3>, int> latest_position_;
};

}  // namespace

Body parse_body(std::string_view text) { return BodyParser(text).parse(); }

}  // namespace warpschool::ptx
