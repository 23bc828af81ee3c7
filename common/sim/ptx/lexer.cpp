/// @file
/// The lexer.
#include "sim/ptx/lexer.hpp"

#include <algorithm>

#include "sim/ptx/syntax.hpp"

namespace warpschool::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         c == '%' || c == '.';
}

/// Whether `word` is the start of a number such as 1.5e-3, so that a sign after it belongs to it.
bool awaits_exponent(std::string_view word) {
  return word.size() > 1 && is_digit(word[0]) && (word.back() == 'e' || word.back() == 'E') &&
         word.find_first_not_of("0123456789.") == word.size() - 1;
}

size_t word_length(std::string_view text) {
  size_t length = 0;
  while (length < text.size()) {
    const char c = text[length];
    if (is_word_character(c) || ((c == '-' || c == '+') && awaits_exponent(text.substr(0, length)))) {
      ++length;
    } else if (length > 0 && text.substr(length).starts_with("::")) {  // As in `ld.shared::cta`.
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

size_t string_length(std::string_view text) {
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  throw ParseError("a string has no closing quote");
}

}  // namespace

Lexer::Lexer(std::string_view text) : rest_(text) { advance(); }

void Lexer::skip_space_and_comments() {
  const auto skip_past = [&](std::string_view mark) {
    const size_t found = rest_.find(mark, 2);
    rest_.remove_prefix(found == std::string_view::npos ? rest_.size() : found + mark.size());
  };
  while (!rest_.empty()) {
    if (static_cast<unsigned char>(rest_[0]) <= ' ') {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with("//")) {
      skip_past("\n");
    } else if (rest_.starts_with("/*")) {
      skip_past("*/");
    } else {
      break;
    }
  }
}

void Lexer::advance() {
  skip_space_and_comments();
  token_ = rest_.substr(
      0, rest_.starts_with('"') ? string_length(rest_) : std::max<size_t>(word_length(rest_), 1));
  rest_.remove_prefix(token_.size());
}

std::string_view Lexer::take() {
  if (at_end()) fail("more");
  const std::string_view taken = token_;
  advance();
  return taken;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(token);
}

std::string_view Lexer::take_word() {
  if (at_end() || !is_word_character(token_[0])) fail("a name or a number");
  return take();
}

std::string Lexer::take_string() {
  if (!token_.starts_with('"')) fail("a string");
  const std::string_view quoted = take();
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (i + 4 < quoted.size() && is_digit(quoted[i + 1])) {  // Three octal digits.
      text +=
          static_cast<char>((quoted[i + 1] - '0') * 64 + (quoted[i + 2] - '0') * 8 + (quoted[i + 3] - '0'));
      i += 3;
    } else {
      text += quoted[++i];
    }
  }
  return text;
}

void Lexer::skip_statement() {
  while (take() != ";") {
  }
}

std::string_view Lexer::take_braces() {
  if (token_ != "{") fail("{");
  const char* first = take().end();
  for (size_t depth = 1;;) {
    const std::string_view token = take();
    if (token == "{") ++depth;
    if (token == "}" && --depth == 0) return {first, token.begin()};
  }
}

void Lexer::fail(std::string_view expected) const {
  const std::string found = at_end() ? "the end" : "`" + std::string(token_.substr(0, 60)) + "`";
  throw ParseError("expected " + std::string(expected) + " but found " + found);
}

}  // namespace warpschool::ptx
