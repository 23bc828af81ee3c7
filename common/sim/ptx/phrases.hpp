/// @file
/// The pieces of PTX that occur both outside and inside functions: numbers, operands and declarations.
#pragma once

#include "sim/ptx/lexer.hpp"
#include "sim/ptx/syntax.hpp"

namespace warpschool::ptx {

/// Reads a whole number that is not negative and is at most `limit`.
uint64_t parse_count(Lexer& lexer, uint64_t limit = INT32_MAX);

/// Reads an operand of any form.
Operand parse_operand(Lexer& lexer);

/// Whether the token is a state space that begins a variable's declaration, such as `.shared`.
bool is_space(std::string_view token);

/// Reads a declaration from its state space to the end of its initial value, if it has one.
Variable parse_variable(Lexer& lexer);

/// The size in bytes of a type such as "f32" or "f16x2", or 0 if the word is no type.
size_t size_of_type(std::string_view type);

}  // namespace warpschool::ptx
