#!/usr/bin/env bash
# Builds the library without LLVM, installs it, moves it, and uses it in each way that we promise.
set -euo pipefail
# shellcheck source=tests/shim/scratch_folder.sh
source "$(dirname "$0")/scratch_folder.sh"

# The error shows that the library runs, even where no event may be opened.
counts() {
  [[ $("$1" no-such-event 2>&1) == *"no event 'no-such-event'"* ]] || fail "$1 does not run"
  [[ $("$1" 2>&1) =~ [1-9][0-9]*\ page-faults|CAP_PERFMON ]] || fail "$1 does not count"
}

# build_outside FOLDER LANGUAGE EXAMPLE [OPTION]...
build_outside() {
  quietly cmake -G Ninja -S "$project/tests/shim/outside" -B "$1" -DLANGUAGE="$2" \
    -DSOURCE="$project/examples/$3" "${@:4}"
  quietly cmake --build "$1"
  counts "$1/user"
}

mkdir source
cp -R "$project"/{CMakeLists.txt,cmake,shim} source
git -C source init -qb main
git -C source add .
git -C source -c user.name=test -c user.email=test@localhost commit -qm 'The library alone'
fast=(-DCMAKE_UNITY_BUILD=ON)

build_outside fetched CXX count.cpp -DREPOSITORY="file://$scratch/source" "${fast[@]}"
quietly cmake --install fetched --prefix unwanted
[[ ! -e unwanted ]] || fail "a fetched pmu64 installs itself"
build_outside fetched-c C count.c -DREPOSITORY="file://$scratch/source" "${fast[@]}" \
  -DPMU64_INSTALL=ON
quietly cmake --install fetched-c --prefix "$scratch/static"
echo "FetchContent passed"

quietly cmake -G Ninja -S source -B build -DABIPARITY_BUILD_TOOL=OFF "${fast[@]}"
quietly cmake --build build
quietly cmake --install build --prefix "$scratch/first"
mv first shared
rm -rf build source

for kind in shared static; do
  build_outside "$kind-cpp" CXX count.cpp -DCMAKE_PREFIX_PATH="$scratch/$kind"
  build_outside "$kind-c" C count.c -DCMAKE_PREFIX_PATH="$scratch/$kind"
  libraries=$(dirname "$(find "$scratch/$kind" -name pkgconfig)")
  read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs pmu64)
  quietly cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$project/examples/count.c" "${flags[@]}" -o user
  LD_LIBRARY_PATH=$libraries counts ./user
done
echo "find_package and pkg-config passed"

libraries=$(dirname "$(find "$scratch/shared" -name pkgconfig)")
read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs pmu64-profile)
quietly cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$project/examples/profile.c" "${flags[@]}" -o user
[[ $(LD_LIBRARY_PATH=$libraries ./user 2>&1) =~ samples\ are\ below|CAP_ ]] || fail "it does not profile"
for header in shared/include/pmu64/*.hpp; do
  [[ $(c++ -std=c++17 -E -Ishared/include "$header" 2>&1 >/dev/null) == *'need C++20'* ]] ||
    fail "$header does not say that it needs C++20"
done
echo "libpmu64-profile and the headers passed"

library=$(find shared -name libpmu64.so)
readelf -d "$library" >dynamic
grep -q 'soname: \[libpmu64.so.2\]' dynamic || fail "the soname is wrong"
if grep NEEDED dynamic | grep -Ev '\[(libstdc\+\+|libgcc_s|libm|libc|ld-linux.*)\.so'; then
  fail "the library needs more than the language's own"
fi
# Each exported name, less its members and parameters, must be in a public header.
nm -DC --defined-only --without-symbol-versions "$library" | cut -c20- |
  sed -E '/^PMU64_2$/d; s/^(typeinfo|typeinfo name|vtable) for //; s/^pmu64:://; s/[:([].*//' |
  sort -u >exported
while read -r name; do
  grep -qE "PMU64_API.*\b$name\b|[ *]$name\(" shared/include/pmu64/* || fail "$name is exported"
done <exported
for name in $(cpp -P shared/include/pmu64/pmu64.h | grep -Eo '\bpmu64_\w+\(' | tr -d '('); do
  [[ $name == pmu64_*_visitor ]] || grep -qx "$name" exported || fail "$name is not exported"
done
echo "the exports passed"

PATH=$scratch/shared/bin:$PATH
[[ $(pmu64 --version) == "pmu64 $(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --modversion pmu64)" ]] ||
  fail "the versions differ"

# shellcheck source=shim/packaging/pmu64.bash
source shared/share/bash-completion/completions/pmu64
completed() {
  COMP_WORDS=(pmu64 "$@") COMP_CWORD=$# COMPREPLY=()
  _pmu64 pmu64 "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
[[ $(completed s) == 'stat script' && $(completed stat --f) == --field-separator ]] ||
  fail "completion is wrong"
if pmu64 info >/dev/null; then
  [[ $(completed stat -e cs,page-) == cs,page-faults ]] || fail "events are not completed"
  [[ $(pmu64 stat -x, -e faults true 2>&1) == [1-9]*,,faults* ]] || fail "pmu64 does not count"
fi
tr -d '\134' <shared/share/man/man1/pmu64.1 >manual
for command in info list stat record script report diff top run trace; do
  for option in $(completed "$command" --); do
    grep -q -- "${option}fR" manual || fail "the man page lacks $command $option"
  done
done
echo "the installed program passed"
