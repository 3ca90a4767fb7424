# shellcheck shell=bash
# What the benchmarks of abiparity share. Source it from the project's root.

# shellcheck source=scripts/packages.sh
source scripts/packages.sh

project=$PWD
# shellcheck disable=SC2034
abiparity=${ABIPARITY:-$project/build/host/bin/abiparity}

# begin GROUP...: installs those packages, builds unless ABIPARITY names a program, and enters an
# empty folder, $work.
begin() {
  need_packages build "$@"
  [[ ${ABIPARITY-} ]] || scripts/run --version >&2
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
}

# cpu RUNS COMMAND...: the median of user plus system seconds. The last output is left in $work/log.
cpu() {
  local TIMEFORMAT='%3U %3S' run
  for ((run = 0; run < $1; run++)); do
    { time "${@:2}" >"$work/log" 2>&1 || true; } 2>&1
  done | awk '{ print $1 + $2 }' | sort -n | sed -n "$((($1 + 1) / 2))p"
}

# row TITLE OURS PEER'S_TITLE PEER'S
row() {
  awk -v title="$1" -v ours="$2" -v peer="$3" -v theirs="$4" 'BEGIN {
    printf "%-40s %7.3f CPU-s   %-34s %7.3f   ratio %.2f\n", title, ours, peer, theirs, theirs / ours }'
}
