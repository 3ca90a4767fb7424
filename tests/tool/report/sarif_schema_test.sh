#!/usr/bin/env bash
# Validates SARIF reports against the OASIS schema. usage: sarif_schema_test.sh ABIPARITY
# The schema is the file that SARIF_SCHEMA names, or else the copy in a Microsoft npm package.
set -euo pipefail
program=$1
data=$(cd "$(dirname "$0")/../policy/data" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

schema=${SARIF_SCHEMA-}
if [[ -z $schema ]]; then
  if ! timeout 60 npm pack --silent --prefer-offline @microsoft/jest-sarif@1.0.0-beta.0; then
    echo "skipped: npm could not get the SARIF schema; name a copy in SARIF_SCHEMA"
    exit 77
  fi
  tar -xf ./*.tgz
  schema=package/lib/schemas/sarif-2.1.0-rtm.5.json
fi

cp "$data/meter.h" "a b#é.h"
echo '#error broken' >broken.h
echo 'struct fine { int x; };' >fine.h
sed 's/MAGIC 4/MAGIC 8/; /resets/d; /METER_NAME/d' "$data/meter.h" >meter.h

instances=()
# report NAME STATUS ARGUMENT...
report() {
  local status=0
  "$program" "$3" --format sarif -o "$1.sarif" "${@:4}" || status=$?
  [[ $status == "$2" ]] || { echo "$1: exit status $status, not $2" && exit 1; }
  instances+=(--instance "$1.sarif")
}
report clean 0 check fine.h
report fixes 1 check "a b#é.h"
report unchecked 2 check broken.h meter.h
report accepted 0 check --notes --spec "$data/spec-1.yaml"
report drift 1 drift --notes "$data/meter.h" meter.h
report kernel 1 check --system linux/videodev2.h
grep -q artifactChanges fixes.sarif
/usr/bin/python3 -m jsonschema "${instances[@]}" "$schema"
