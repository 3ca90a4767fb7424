#!/usr/bin/env bash
# Type-checks and lints the HTML report's script, and the one that tests it.
set -euo pipefail
cd "$(dirname "$0")/../../.."
scripts=(abi-specs/report/filters.js tests/tool/report/probe.js)

# Debian's modules, also under a node from elsewhere.
export NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs
/usr/bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2019 \
  --typeRoots tests/tool/report "${scripts[@]}"
/usr/bin/eslint --no-eslintrc --config tests/tool/report/eslint.json --format unix "${scripts[@]}"
