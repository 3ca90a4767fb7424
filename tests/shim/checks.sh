# shellcheck shell=sh
# Sourced by the tests of the programs in folder $1. It moves to a scratch folder.
PATH=$1:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
failures=0

fail() {
  echo "FAILED: $*"
  cat out
  failures=$((failures + 1))
}

# shows PATTERN: the file `out` has a line that matches.
shows() { grep -Eq -- "$1" out || fail "no line matches $1"; }
lacks() { ! grep -Eq -- "$1" out || fail "a line matches $1"; }

# run STATUS COMMAND...: all its output goes to the file `out`.
run() {
  wanted=$1
  shift
  "$@" >out 2>&1
  status=$?
  [ "$status" = "$wanted" ] || fail "$* exited with $status, not $wanted"
}

required() { case ${PMU64_TEST_REQUIRE-} in *"$1"*) ;; *) return 1 ;; esac }

# await COMMAND...: until it succeeds. Whoever runs the test limits its time.
await() { until "$@" 2>/dev/null; do sleep 0.05; done; }

finish() {
  [ "$failures" = 0 ] && echo "${0##*/} passed"
  exit
}
