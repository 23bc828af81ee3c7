#!/usr/bin/env bash
# Fits instructions/sfu_tables.hpp to this machine's GPU, and then compares the simulator's `.approx`
# instructions with that GPU's for every argument. It needs only nvcc.
#
#   common/sim/tests/differential/sfu/measure.sh
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$(dirname "$0")"
common=../../../..
# Warning 1675 is about a pragma that is meant for the host compiler.
flags=(-std=c++20 -O2 --extended-lambda -arch=native "-I$common"
  -diag-suppress=1675 -Xcompiler "-march=native,-ffp-contract=off,-fno-math-errno")

nvcc "${flags[@]}" fit_tables.cu -o "$work/fit_tables"
"$work/fit_tables" >"$work/sfu_tables.hpp"
mv "$work/sfu_tables.hpp" "$common/sim/instructions/"

nvcc "${flags[@]}" sweep.cu "$common/sim/instructions/sfu.cpp" -o "$work/sweep"
"$work/sweep"
