#!/usr/bin/env bash
# The flame graph in a real browser, and the linters of its script.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

browse() {
  local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$PWD/browser")
  ((EUID != 0)) || options+=(--no-sandbox)
  chromium "${options[@]}" --window-size=500,400 --virtual-time-budget=20000 --dump-dom "file://$PWD/$1" 2>/dev/null
}

test_it_zooms_and_searches_and_names_stay_text() {
  need_sampling -e cpu-clock:u
  need chromium
  local name=$'<img>]]>&\'\xff'
  cp "$bin/profile_workload" "$name"
  pmu64 record -q -g -e cpu-clock:u -- "./$name" family 30
  pmu64 report --flamegraph page.html
  lacks page.html '(src|href)=|url\('
  { echo '<script>' && cat "$here/flame_graph_probe.js" && echo '</script>'; } >>page.html
  browse page.html >seen
  has seen '<title>wrong: \[\]</title>'

  pmu64 report --flamegraph picture.svg
  browse picture.svg >seen
  has picture.svg '>spin_inner</text>'
  has seen '>spin_inner</div>'
  lacks seen parsererror
}

test_its_script_is_lint_clean() {
  need /usr/bin/tsc
  need /usr/bin/eslint
  cp "$here/../../../shim/monitor/report/flame_graph.js" "$here/flame_graph_probe.js" .
  local scripts=(./*.js)
  # Debian's modules, also under a node from elsewhere.
  export NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs
  /usr/bin/tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2019 --typeRoots . "${scripts[@]}"
  echo '{"extends": "eslint:recommended", "env": {"browser": true, "es6": true}, "parserOptions": {"ecmaVersion": 2019}}' >eslint.json
  /usr/bin/eslint --no-eslintrc --config eslint.json --format unix "${scripts[@]}"
}

run_tests "$@"
