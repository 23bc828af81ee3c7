/// @file
/// Online judges have had their users write `#include "solve.h"`. This file lets such an answer compile.
/// It can be empty, because the lesson's declaration of solve() is always included first.
#pragma once
