#!/usr/bin/env bash
# Type-checks and lints the HTML report's script, and lints those that test it.
set -euo pipefail
cd "$(dirname "$0")/../../.."
tests=tests/tool/report

# Debian's modules, also under a node from elsewhere.
export NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs
/usr/bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2019 \
  --typeRoots "$tests/none" tool/report/page/*.js "$tests/probe.js"
lint=(/usr/bin/eslint --no-eslintrc --config "$tests/eslint.json" --format unix)
# The page holds its parts as one script.
cat tool/report/page/*.js | "${lint[@]}" --stdin
"${lint[@]}" --env node "$tests"/*.js
