#!/usr/bin/env bash
# The hook `abiparity` of ../.pre-commit-hooks.yaml: checks what is being committed or pushed.
set -euo pipefail
since=()
if [[ ${PRE_COMMIT_FROM_REF-} ]]; then
  since=(--since "$PRE_COMMIT_FROM_REF")
elif ! git diff --cached --quiet; then
  since=(--since HEAD)
fi
# With nothing staged, as in `pre-commit run --all-files`, every header is checked.
exec "$(dirname "$0")/../scripts/run" check "${since[@]}" "$@"
