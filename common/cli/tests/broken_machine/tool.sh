# shellcheck shell=bash disable=SC2154,SC2317  # set_up defines tools and real, and tools/action calls the functions.
# Stands in for nvcc or a runner. If its arguments match the pattern in tools/when, it runs tools/action.
arguments=("$@")

real() { exec "$real" "${arguments[@]}"; }

# No file may grow past this many bytes.
with_room_for() { exec prlimit "--fsize=$1" "$real" "${arguments[@]}"; }

# The runner does all its work, and then its journal goes through this filter.
then_cut_by() {
  "$real" "${arguments[@]}"
  local status=$?
  "$@" <"$WARPSCHOOL_JOURNAL" >"$WARPSCHOOL_JOURNAL.cut"
  mv "$WARPSCHOOL_JOURNAL.cut" "$WARPSCHOOL_JOURNAL"
  exit $status
}

# Another process kills the runner while the answer waits.
killed_in_a_case() {
  export PAUSED=$WARPSCHOOL_JOURNAL.paused
  { until [[ -e $PAUSED ]]; do sleep 0.02; done && kill -KILL $$; } &
  real
}

# Each program that the host compiler starts is killed.
with_killed_part() {
  printf '#!/bin/sh\nkill -KILL $$\n' >"$tools/die"
  chmod +x "$tools/die"
  exec "$real" -Xcompiler "-wrapper,$tools/die" "${arguments[@]}"
}

# Does what follows to the answer in grade's working directory, and only the first time. The stub is spared.
once() {
  grep -q PAUSED ./*.cu || real
  echo true >"$tools/when"
  "$@"
}

# shellcheck disable=SC2053  # It is a pattern.
if [[ -s $tools/when && $* == $(<"$tools/when") ]]; then
  touch "$tools/has_failed"
  eval "$(<"$tools/action")"
  exit
fi

# The tests build the same few files again and again, so each product is kept.
[[ $* == *" -o "* && ${real##*/} == nvcc ]] || real
for ((i = 0; i < $#; ++i)); do
  [[ ${arguments[i]} != -o ]] || product=${arguments[i + 1]}
done
[[ $* == *" -G "* ]] && build=debug || build=optimised
kept=$tools/$(md5sum <"${arguments[-1]}" | cut -d' ' -f1).$build.${product##*.}
[[ -e $kept ]] && exec cp "$kept" "$product"
"$real" "$@" && cp "$product" "$kept"
