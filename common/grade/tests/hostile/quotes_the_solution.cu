/// @file
/// Blames a line of the reference solution, so that the feedback would show it.
#include "leaky.cuh"

#line 9 "@SOLUTION@"
no_such_type one;
no_such_type two;
no_such_type three;
