#!/usr/bin/env bash
# Runs one of the CI snippets on a small project. usage: ci_test.sh ABIPARITY NAME
set -euo pipefail
program=$1
project=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test
export GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid

# expect STATUS TEXT COMMAND...: the status is a pattern.
expect() {
  local status=0
  "${@:3}" >"$work/log" 2>&1 || status=$?
  # shellcheck disable=SC2053
  [[ $status == $1 ]] && grep -qF -- "$2" "$work/log" && return
  echo "expected status $1 and '$2' from: ${*:3}; got status $status and:"
  cat "$work/log"
  exit 1
}

commit_all() { git add . && git commit -qm "$1"; }
good_header() { echo 'struct s { int x; };' >'my api/a.h'; }
bad_header() { echo 'struct s { long x; };' >'my api/a.h'; }

# The project as others check it out, with the built program in place of a fresh build.
checker=$work/app/third_party/abiparity
mkdir -p "$checker/scripts" "$work/app/my api"
cp -r "$project"/{action.yml,.pre-commit-hooks.yaml,integrations} "$checker"
ln -s "$program" "$checker/scripts/run"
cd "$work/app"
git init -q
printf 'schema: 1\nheaders: [my api]\n' >.abiparity.yaml
echo third_party >.gitignore
good_header
commit_all start

test_cmake() {
  printf '#include <word.h>\nstruct t { word w; };\n' >b.h
  mkdir 'more headers' && echo 'typedef WORD word;' >'more headers/word.h'
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(app NONE)
enable_testing()
include("$project/cmake/AbiparityCheck.cmake")
add_library(bare INTERFACE)
add_library(api INTERFACE)
target_include_directories(api INTERFACE "my api" "more headers")
target_compile_definitions(api INTERFACE OTHER WORD=long)
abiparity_add_check(by_spec ALL TARGET bare)
abiparity_add_check(by_target HEADERS b.h TARGET api PAIRS arm:aarch64 STRICT)
END
  cmake -G Ninja -B "$work/build" -DABIPARITY_EXECUTABLE="$program" >/dev/null
  expect 0 '0 errors' cmake --build "$work/build"
  expect 0 '100% tests passed' ctest --test-dir "$work/build" -R by_spec
  expect '[1-9]*' '4 bytes on arm but 8' cmake --build "$work/build" --target by_target
  expect '[1-9]*' '4 bytes on arm but 8' ctest --test-dir "$work/build" --output-on-failure
  bad_header
  expect '[1-9]*' member-width cmake --build "$work/build"
  echo 'abiparity_add_check(typo SPECS a.yaml)' >>CMakeLists.txt
  expect 1 'unknown arguments: SPECS' cmake -B "$work/build"
}

# run_step INDEX INPUTS: runs a step of the action as a runner does, with inputs from a JSON object.
run_step() {
  local variables
  # shellcheck disable=SC2016
  mapfile -t variables < <(yq -r --argjson step "$1" --argjson given "$2" \
    --arg program "$(sed -n 's/^program=//p' "$work/outputs")" '
    ((.inputs | map_values(.default)) + $given) as $inputs | .runs.steps[$step].env // {} | to_entries[]
    | "\(.key)=\($inputs[.value | capture("inputs[.](?<name>[a-z]+)").name] // $program)"' "$checker/action.yml")
  env GITHUB_ACTION_PATH="$checker" GITHUB_STEP_SUMMARY="$work/summary" GITHUB_OUTPUT="$work/outputs" \
    RUNNER_TEMP="$work" "${variables[@]}" \
    bash -eo pipefail -c "$(yq -r ".runs.steps[$1].run" "$checker/action.yml")"
}

# run_action INPUTS: a file named as the key stands for the runner's cache.
run_action() {
  local key
  : >"$work/outputs"
  run_step 0 "$1" || return
  key=$(sed -n 's/^key=//p' "$work/outputs")
  if [[ $key && ! -e $work/$key ]]; then
    run_step 2 "$1" && touch "$work/$key" || return
  fi
  run_step -1 "$1"
}

# Gives the copy what the action's build reads and leaves, and lets it install nothing.
prepare_action() {
  mkdir -p "$checker"/{abi-specs,build/host/bin,cmake,tool}
  ln -s "$program" "$checker/build/host/bin/abiparity"
  touch "$checker/CMakeLists.txt"
  echo 'need_packages() { :; }' >"$checker/scripts/packages.sh"
}

test_github_program() {
  prepare_action
  local version sum
  version=$("$program" --version)
  expect 0 "$version" run_action '{}'
  [[ $(run_action '{}' 2>&1) != *"$version"* ]]
  echo '// changed' >"$checker/tool/a.cpp"
  expect 0 "$version" run_action '{}'

  rm "$checker/scripts/run"
  expect 0 '0 errors' run_action "{\"program\": \"$program\"}"
  install -D "$program" "$work/release/bin/abiparity"
  tar -c -C "$work" release | gzip -1 >'a b.tar.gz'
  read -r sum _ < <(sha256sum 'a b.tar.gz')
  expect 0 '0 errors' run_action "{\"archive\": \"a b.tar.gz\", \"checksum\": \"$sum\"}"
  expect 2 'is not 00' run_action '{"archive": "a b.tar.gz", "checksum": "00"}'
  expect 2 'no such file' run_action '{"archive": "none.tar.gz"}'
  expect 2 'is not a release' run_action '{"archive": ".abiparity.yaml"}'
  expect 2 'not both' run_action '{"archive": "a b.tar.gz", "program": "abiparity"}'
}

test_github() {
  prepare_action
  expect 0 '0 errors' run_action '{}'
  bad_header
  expect 1 '::error file=my api/a.h,line=1' \
    run_action '{"args": "\"my api\" --pair x32:x86_64", "sarif": "a.sarif", "html": "a.html"}'
  expect 0 x32:x86_64 cat "$work/summary"
  expect 0 member-width cat a.sarif
  expect 0 member-width cat a.html
  expect 1 '::error file=my api/a.h' run_action '{"command": "drift", "args": "--git HEAD"}'
  expect 2 'cannot read the spec *.yaml;' run_action '{"args": "--spec *.yaml;"}'

  # The sample workflow does not blame a pull request for what landed meanwhile.
  local inputs
  inputs=$(yq -c '.jobs[].steps[].with | select(.command == "drift")' \
    "$checker/integrations/github-workflow.yml")
  git branch request
  commit_all 'widen on the target'
  git checkout -q request
  echo '#define ADDED 1' >'my api/b.h'
  commit_all add
  git checkout -q -
  git merge -q --no-ff -m merge request
  expect 0 '0 breaking' run_action "$inputs"
  good_header
  git commit -qa --amend --no-edit
  expect 1 '::error file=my api/a.h' run_action "$inputs"
}

# run_job NAME: as a runner does, with the variables of the job that it extends.
run_job() {
  local jobs=$checker/integrations/gitlab-ci.yml
  ABIPARITY=$(yq -r '.[".abiparity"].variables.ABIPARITY' "$jobs") \
  CI_MERGE_REQUEST_DIFF_BASE_SHA=$base bash -ec "$(yq -r ".[\"$1\"].script[]" "$jobs")"
}

test_gitlab() {
  base=$(git rev-parse HEAD)
  expect 0 '0 errors' run_job abiparity-check
  bad_header
  commit_all widen
  expect 1 member-width run_job abiparity-check
  expect 1 'breaking: ' run_job abiparity-drift
  expect 0 '<title>abiparity drift' cat abiparity.html
  expect 0 '"severity": "major"' cat gl-code-quality-report.json
}

test_pre_commit() {
  export PRE_COMMIT_HOME=$work/cache
  (cd "$checker" && git init -q && commit_all start)
  cat >.pre-commit-config.yaml <<END
repos:
  - repo: $checker
    rev: $(git -C "$checker" rev-parse HEAD)
    hooks: [{id: abiparity}, {id: abiparity-drift}]
END
  pre-commit install >/dev/null
  echo '#define ADDED 1' >>'my api/a.h'
  expect 0 Passed commit_all add
  echo 'struct t { void *p; };' >>'my api/a.h'
  expect 1 member-width commit_all mismatch
  echo 'struct s { short x; };' >'my api/a.h'
  expect 1 'breaking: ' commit_all narrow
}

"test_$2"
