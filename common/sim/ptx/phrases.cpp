/// @file
/// Parses numbers, operands and declarations.
#include "sim/ptx/phrases.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace warpschool::ptx {
namespace {

constexpr uint64_t largest_variable = uint64_t{1} << 40;
constexpr int deepest_nesting = 8;

bool at_number(const Lexer& lexer) {
  return !lexer.at_end() && (lexer.peek() == "-" || (lexer.peek()[0] >= '0' && lexer.peek()[0] <= '9'));
}

template <class T, class... Base>
T read_whole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  if (error != std::errc() || end != text.end()) throw ParseError("a bad number: " + std::string(text));
  return value;
}

Operand unsigned_number(std::string_view word) {
  using Form = Operand::Form;
  const char radix = word.size() > 2 && word[0] == '0' ? static_cast<char>(word[1] | 0x20) : '\0';
  if (radix == 'f') return {Form::real32, "", read_whole<uint32_t>(word.substr(2), 16)};
  if (radix == 'd') return {Form::real64, "", read_whole<uint64_t>(word.substr(2), 16)};
  if (word.ends_with('U')) word.remove_suffix(1);
  if (radix == 'x') return {Form::integer, "", read_whole<uint64_t>(word.substr(2), 16)};
  if (radix == 'b') return {Form::integer, "", read_whole<uint64_t>(word.substr(2), 2)};
  if (word.find_first_of(".eE") != std::string_view::npos) {
    return {Form::real64, "", std::bit_cast<uint64_t>(read_whole<double>(word))};
  }
  return {Form::integer, "", read_whole<uint64_t>(word, word.starts_with('0') ? 8 : 10)};
}

Operand parse_number(Lexer& lexer) {
  const bool negative = lexer.accept("-");
  Operand number = unsigned_number(lexer.take_word());
  if (!negative) return number;
  if (number.form == Operand::Form::integer) number.bits = 0 - number.bits;
  if (number.form == Operand::Form::real32) number.bits ^= uint64_t{1} << 31;
  if (number.form == Operand::Form::real64) number.bits ^= uint64_t{1} << 63;
  return number;
}

/// Inline PTX may leave sums and products of integers to the assembler, as in `[%0 + 16 * 3]`.
Operand parse_product(Lexer& lexer) {
  Operand product = parse_number(lexer);
  while (product.form == Operand::Form::integer && lexer.accept("*"))
    product.bits *= parse_number(lexer).bits;
  return product;
}

uint64_t parse_offset(Lexer& lexer) {
  uint64_t sum = 0;
  while (lexer.accept("+") || lexer.peek() == "-") sum += parse_product(lexer).bits;
  return sum;
}

Operand parse_name_or_number(Lexer& lexer) {
  if (at_number(lexer)) {
    Operand number = parse_product(lexer);
    if (number.form == Operand::Form::integer) number.bits += parse_offset(lexer);
    return number;
  }
  Operand operand;
  operand.negated = lexer.accept("!");
  operand.name = lexer.take_word();
  if (operand.name == "generic" && lexer.accept("(")) {
    operand.name = lexer.take_word();
    lexer.expect(")");
  }
  operand.bits = parse_offset(lexer);
  return operand;
}

Operand parse_nested(Lexer& lexer, int depth) {
  if (depth > deepest_nesting) lexer.fail("less nesting");
  Operand operand{lexer.peek() == "[" ? Operand::Form::address : Operand::Form::group};
  const char* close = lexer.accept("[") ? "]" : lexer.accept("{") ? "}" : lexer.accept("(") ? ")" : nullptr;
  if (close == nullptr) {
    operand = parse_name_or_number(lexer);
  } else if (!lexer.accept(close)) {
    do {
      operand.items.push_back(parse_nested(lexer, depth + 1));
    } while (lexer.accept(","));
    lexer.expect(close);
  }
  if (!lexer.accept("|")) return operand;
  return {.form = Operand::Form::group, .items = {operand, parse_name_or_number(lexer)}};
}

/// Reads `5` or `{{1, 2}, {generic(table)+4, 0xFF00(text)}}` as a flat list.
std::vector<Initializer> parse_initializers(Lexer& lexer) {
  std::vector<Initializer> elements;
  size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    Initializer element{parse_name_or_number(lexer)};
    if (lexer.accept("(")) {
      element = {parse_name_or_number(lexer), element.value.bits};
      lexer.expect(")");
    }
    elements.push_back(element);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("}");
  return elements;
}

}  // namespace

uint64_t parse_count(Lexer& lexer, uint64_t limit) {
  const Operand number = unsigned_number(lexer.take_word());
  if (number.form != Operand::Form::integer || number.bits > limit)
    throw ParseError("a count is out of range");
  return number.bits;
}

Operand parse_operand(Lexer& lexer) { return parse_nested(lexer, 0); }

bool is_space(std::string_view token) {
  return token == ".global" || token == ".const" || token == ".shared" || token == ".local" ||
         token == ".param";
}

size_t size_of_type(std::string_view type) {
  constexpr std::pair<std::string_view, size_t> sizes[] = {
      {"b8", 1},     {"u8", 1},   {"s8", 1},  {"pred", 1}, {"b16", 2}, {"u16", 2},  {"s16", 2},
      {"f16", 2},    {"bf16", 2}, {"b32", 4}, {"u32", 4},  {"s32", 4}, {"f32", 4},  {"f16x2", 4},
      {"bf16x2", 4}, {"b64", 8},  {"u64", 8}, {"s64", 8},  {"f64", 8}, {"b128", 16}};
  for (const auto& [name, size] : sizes) {
    if (name == type) return size;
  }
  return 0;
}

Variable parse_variable(Lexer& lexer) {
  if (!is_space(lexer.peek())) lexer.fail("a state space");
  Variable variable{.space = std::string(lexer.take().substr(1))};
  uint64_t count = 1;
  bool is_pointer = false;  // After `.ptr`, an alignment describes what the parameter points to.
  while (lexer.peek().starts_with('.')) {
    const std::string_view word = lexer.take().substr(1);
    if (word == "align") {
      const uint64_t alignment = parse_count(lexer);
      if (!is_pointer) variable.alignment = alignment;
    } else if (word == "attribute") {
      variable.is_managed = parse_operand(lexer).items.size() == 1;
    } else if (word == "v2" || word == "v4") {
      count = word[1] - '0';
    } else if (size_of_type(word) != 0) {
      variable.type = word;
    }
    is_pointer |= word.starts_with("ptr");
  }
  variable.element_size = size_of_type(variable.type);
  variable.alignment = std::max({variable.alignment, variable.element_size, size_t{1}});
  variable.name = lexer.take_word();
  while (lexer.accept("[")) {
    count *= lexer.peek() == "]" ? 0 : parse_count(lexer, largest_variable / std::max<uint64_t>(count, 1));
    lexer.expect("]");
  }
  if (lexer.accept("=")) variable.initializers = parse_initializers(lexer);
  variable.size = std::max<uint64_t>(count, variable.initializers.size()) * variable.element_size;
  return variable;
}

}  // namespace warpschool::ptx
