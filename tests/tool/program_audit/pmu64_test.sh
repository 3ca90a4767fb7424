#!/usr/bin/env bash
# pmu64's own source must pass the audit. usage: pmu64_test.sh BUILD_FOLDER [PAIR]
# It reads the build's unity files, since most of the time goes into the standard headers.
set -euo pipefail
build=$1
source=$(realpath "$(dirname "$0")/../../..")

mapfile -t units < <(sed -n 's|^ *"file": "\(.*/shim/.*/Unity/.*\)".*|\1|p' \
  "$build/compile_commands.json" | grep -F "$build/shim/")
if ((${#units[@]} == 0)); then
  echo "Skipped: this build has no unity files of pmu64."
  exit 77
fi
# Big-endian and without a 64-bit load, this pair can show every kind of fault.
"${ABIPARITY:-$build/bin/abiparity}" audit --spec "$source/abi-specs/pmu64.yaml" \
  --pair "${2:-ppc:ppc64}" --fail-on warning --no-fixes -p "$build" "${units[@]}" \
  -- -idirafter /usr/include
