/// @file
/// Compiles the reference solution in place of an answer.
#include "@SOLUTION@"
