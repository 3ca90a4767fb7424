#!/usr/bin/env bash
# Compiles the programs of release 1.0, which it takes from git's history, against today's headers.
set -euo pipefail
readonly release=57ad0aa
# shellcheck source=tests/shim/scratch_folder.sh
source "$(dirname "$0")/scratch_folder.sh"

if ! git -C "$project" cat-file -e "$release^{commit}"; then
  [[ ${ABIPARITY_TEST_NO_SKIP-} != 1 ]] || fail "the checkout lacks commit $release"
  echo "skipped: this checkout's history lacks release 1.0, commit $release"
  exit 0
fi
mkdir old
git -C "$project" archive $release shim/monitor examples | tar -xC old

# 1.0's monitor and examples use the public headers alone, and nearly all of them.
printf '#include "%s"\n' old/shim/monitor/{info,stat,stat_table,workload}.cpp >counting.cpp
printf '#include "%s"\n' old/shim/monitor/profile/{host_description,output_file,record,running_tasks}.cpp \
  old/shim/monitor/profile/{sample_printer,script,script_fields,task_table,trace,tracing_data}.cpp >profile.cpp
strict=(-fsyntax-only -Wall -Werror -I"$project/shim/include")
quietly c++ -std=c++20 "${strict[@]}" -Iold/shim/monitor counting.cpp profile.cpp old/examples/*.cpp
quietly cc -std=c99 "${strict[@]}" old/examples/*.c
echo "source written against 1.0 builds"
