#!/usr/bin/env bash
# The last step of ../action.yml, whose inputs come as INPUT_* variables.
set -euo pipefail
program=$INPUT_PROGRAM
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# xargs honours quotes but, unlike the shell, runs and expands nothing.
xargs --no-run-if-empty printf '%s\0' <<<"${INPUT_ARGS-}" >"$scratch/args" || exit 2
mapfile -d '' -t args <"$scratch/args"

[[ -z ${INPUT_SINCE-} ]] || args=(--since "$INPUT_SINCE" "${args[@]}")

worst=0
# report FORMAT FILE
report() {
  local status=0
  "$program" "${INPUT_COMMAND:-check}" --format "$1" -o "$2" "${args[@]}" || status=$?
  ((status <= worst)) || worst=$status
}

report markdown "$scratch/summary"
# With no report, the cause is printed already, and each other format would repeat it.
[[ -f $scratch/summary ]] || exit 2
cat "$scratch/summary" >>"$GITHUB_STEP_SUMMARY"
report github -
[[ -z ${INPUT_SARIF-} ]] || report sarif "$INPUT_SARIF"
[[ -z ${INPUT_HTML-} ]] || report html "$INPUT_HTML"
exit "$worst"
