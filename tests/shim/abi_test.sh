#!/usr/bin/env bash
# Holds today's libpmu64.so.1 and its headers against release 1.0, which it takes from git's history.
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
git -C "$project" archive $release CMakeLists.txt cmake shim examples | tar -xC old

# build SOURCE FOLDER
build() {
  quietly cmake -G Ninja -S "$1" -B "$2" -DABIPARITY_BUILD_TOOL=OFF -DPMU64_BUILD_MONITOR=OFF \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_FLAGS=-g
  quietly cmake --build "$2" --target pmu64
}
build old old/build
build "$project" new

# Only what the public headers define counts: each class hides its State in a source file.
cat >hidden <<END
[suppress_type]
source_location_not_in = $(cd old/shim/include/pmu64 && echo * | tr ' ' ,)
END
abidiff --leaf-changes-only --no-added-syms --suppressions hidden \
  old/build/shim/libpmu64.so.1 new/shim/libpmu64.so.1 ||
  fail "the binary interface of soname 1 has changed"
echo "the binary interface passed"

# abidiff does not see inline functions, so programs that hold 1.0's run on today's library.
for example in old/examples/{count,sample,self_monitor}.{c,cpp}; do
  compiler=(c++ -std=c++20)
  [[ $example == *.cpp ]] || compiler=(cc)
  quietly "${compiler[@]}" -Iold/shim/include "$example" -Lold/build/shim -lpmu64 -o program
  LD_LIBRARY_PATH=new/shim quietly ./program
done
echo "programs built with 1.0 run"

# 1.0's monitor and examples use the public headers alone, and nearly all of them.
printf '#include "%s"\n' old/shim/monitor/{info,stat,stat_table,workload}.cpp >counting.cpp
printf '#include "%s"\n' old/shim/monitor/profile/{host_description,output_file,record,running_tasks}.cpp \
  old/shim/monitor/profile/{sample_printer,script,script_fields,task_table,trace,tracing_data}.cpp >profile.cpp
strict=(-fsyntax-only -Wall -Werror -I"$project/shim/include")
quietly c++ -std=c++20 "${strict[@]}" -Iold/shim/monitor counting.cpp profile.cpp old/examples/*.cpp
quietly cc -std=c99 "${strict[@]}" old/examples/*.c
echo "source written against 1.0 builds"
