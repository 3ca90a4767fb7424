# shellcheck shell=bash
# Sourced by the tests that build the project anew. Moves to an empty folder that is removed at exit.
# shellcheck disable=SC2034 # The tests use it.
project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

quietly() { "$@" >log 2>&1 || { cat log >&2 && fail "$*"; }; }
