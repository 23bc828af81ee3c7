#!/usr/bin/env bash
# Runs the differential programs on this machine's GPU and rewrites recordings/. It needs only nvcc and c++.
#
#   common/sim/tests/differential/record.sh [--keep FOLDER] [SOURCE...]
#
# A SOURCE is named from this folder, as tables/half.cu; with none, all are recorded. The FOLDER gets each program and
# its full output.
set -euo pipefail

if [[ ${1-} == --keep ]]; then
  mkdir -p "$2"
  work=$(realpath "$2")
  shift 2
else
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
fi
cd "$(dirname "$0")"
shopt -s nullglob
(($# > 0)) || set -- {tables,transcripts}/{,hopper/}*.cu
mkdir -p {recordings,"$work"}/hopper

card=$(nvidia-smi --id=0 --query-gpu=name,driver_version --format=csv,noheader | sed 's/, /, driver /')
architecture=$(nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader | tr -d .)
toolkit=$(nvcc --version | sed -n 's/.*, V//p')

# The GPU's code is made from the very PTX that the simulator interprets.
record() {
  local source=$1 name=${1#*/} target=arch=compute_75,code=sm_$architecture
  name=${name%.cu}
  [[ $name != hopper/* ]] || target=arch=compute_90a,code=sm_90a
  local flags=(-std=c++20 -I. -gencode "$target")
  [[ $name != fast_math ]] || flags+=(--use_fast_math)
  nvcc "${flags[@]}" "$source" "$work/sheet.o" -o "$work/$name"
  "$work/$name" >"$work/$name.out"

  local recording=$name.txt condense=("$work/judge" record)
  [[ $source != transcripts/* ]] || condense=(cat)
  [[ $name != runtime ]] || recording=runtime_cuda${toolkit%%.*}.txt
  { echo "# $card, CUDA $toolkit" && "${condense[@]}" <"$work/$name.out"; } >"$work/$recording"
  mv "$work/$recording" "recordings/$recording"
  echo "recorded $recording"
}

c++ -std=c++20 -O1 judge.cpp -o "$work/judge"
nvcc -std=c++20 -c sheet.cpp -o "$work/sheet.o"
recorders=()
for source in "$@"; do
  record "$source" &
  recorders+=($!)
done
status=0
for recorder in "${recorders[@]}"; do wait "$recorder" || status=1; done
exit "$status"
