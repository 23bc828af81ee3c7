/// @file
/// Cuts PTX text into tokens.
#pragma once

#include <string>
#include <string_view>

namespace warpschool::ptx {

/// Reads tokens one at a time. A token is a word (dots included, as in `ld.global.f32`), a quoted string or
/// one punctuation mark. Comments are skipped, and the end of the text is an empty token.
class Lexer {
 public:
  /// Starts at the first token. The text must outlive the lexer and its tokens.
  explicit Lexer(std::string_view text);

  /// The next token, without taking it.
  [[nodiscard]] std::string_view peek() const { return token_; }
  /// Whether no token is left.
  [[nodiscard]] bool at_end() const { return token_.empty(); }

  /// Takes the next token; it is an error if there is none.
  std::string_view take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view token);
  /// Takes the next token, which must be this one.
  void expect(std::string_view token);
  /// Takes the next token, which must be a word.
  std::string_view take_word();
  /// Takes a quoted string and returns what it spells.
  std::string take_string();
  /// Takes everything up to and including the next `;`.
  void skip_statement();
  /// Takes a `{`, its matching `}` and all between, and returns the text between.
  std::string_view take_braces();

  /// Throws a ParseError that says what was expected and what was found.
  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void skip_space_and_comments();
  void advance();

  std::string_view rest_;
  std::string_view token_;
};

}  // namespace warpschool::ptx
