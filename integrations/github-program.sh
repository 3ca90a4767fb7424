#!/usr/bin/env bash
# The steps of ../action.yml that get abiparity. usage: github-program.sh choose | build
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
built=$RUNNER_TEMP/abiparity-built/abiparity

fail() { echo "::error::$1" && exit 2; }

# unpack FILE: sets `program` to the one in a release's tarball.
unpack() {
  local folder
  [[ -f $1 ]] || fail "archive: no such file: $1"
  [[ -z ${INPUT_CHECKSUM-} || $(sha256sum <"$1") == "${INPUT_CHECKSUM,,} "* ]] ||
    fail "archive: the SHA-256 of $1 is not $INPUT_CHECKSUM"
  folder=$(mktemp -d -p "$RUNNER_TEMP")
  program=$folder/bin/abiparity
  if ! tar -xz --strip-components=1 -C "$folder" <"$1" || [[ ! -x $program ]]; then
    fail "archive: $1 is not a release's abiparity-VERSION-MACHINE.tar.gz"
  fi
}

# A build serves as long as its sources and its system stay the same.
cache_key() {
  cd "$project"
  {
    cat /etc/os-release
    uname -m
    find CMake* abi-specs cmake scripts tool -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
  } | sha256sum | cut -c -32
}

case ${1-} in
  choose)
    program=${INPUT_PROGRAM-}
    if [[ ${INPUT_ARCHIVE-} ]]; then
      [[ -z $program ]] || fail "give 'program' or 'archive', not both"
      unpack "$INPUT_ARCHIVE"
    elif [[ -z $program ]]; then
      # The cache holds only the program, and the findings must not depend on a hit.
      # shellcheck source=scripts/packages.sh
      source "$project/scripts/packages.sh"
      need_packages headers
      key=$(cache_key)
      echo "key=abiparity-$key" >>"$GITHUB_OUTPUT"
      program=$built
    fi
    echo "program=$program" >>"$GITHUB_OUTPUT"
    ;;
  build)
    "$project/scripts/run" --version
    install -D "$project/build/host/bin/abiparity" "$built"
    ;;
  *) echo "usage: github-program.sh choose | build" >&2 && exit 2 ;;
esac
