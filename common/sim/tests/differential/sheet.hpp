/// @file
/// The host's side of a differential program: makes operands, runs a kernel and prints what it wrote.
#pragma once

#include "table.hpp"

namespace differential {

/// The most operations that one kernel may have.
inline constexpr int most_tables = 192;

/// A kernel's parameter: where one thread finds its operands and puts its results.
struct Sheet {
  Heading* heading;  ///< Holds the operands, and is told how many tables there are.
  Table* tables;     ///< Room for `most_tables`.
  int used = 0;      ///< How many of them this thread has written to.
};

/// What operands are made for. The 16-bit types come in pairs; a single one is the lower of its pair.
enum class Type { int32, int64, half, bfloat16, float32, float64 };

/// Runs a kernel on the operands of a type, which are the same on every machine, and prints its tables.
/// Ends the program with a message if the kernel fails.
void run(const char* name, void (*kernel)(Sheet), Type type);

}  // namespace differential

/// Runs a kernel under its own name.
#define RUN(kernel, type) differential::run(#kernel, kernel, differential::Type::type)
