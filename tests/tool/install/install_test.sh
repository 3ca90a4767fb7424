#!/usr/bin/env bash
# Unpacks the .deb somewhere else and uses it, with neither the checkout nor Clang in reach.
# usage: install_test.sh BUILD_FOLDER
set -euxo pipefail
build=$1
commands=$(realpath "$(dirname "$0")/commands.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$build/CPackConfig.cmake" -B package
[[ $(dpkg-deb --field package/*.deb Depends) != *@(clang|llvm)* ]]
dpkg-deb --extract package/*.deb unpacked
mv unpacked/usr "moved here"
prefix="$work/moved here"
PATH="$prefix/bin:$PATH"

[[ $(abiparity --version) == "abiparity "[0-9]* ]]
printf '#include <stddef.h>\nstruct meter { size_t litres; };\n' >meter.h
status=0
strace -f -e trace=file -o opened abiparity check meter.h >report || status=$?
((status == 1))
grep -q member-width report
grep -q meter.h opened
if grep -E '/llvm|/clang/[0-9]|abi-specs' opened; then exit 1; fi

"$commands" "$prefix/bin"

# The man page names every command and option.
page=$(sed 's/\\-/-/g' "$prefix/share/man/man1/abiparity.1")
for command in check drift dump audit mirror fix "gen asserts" "gen compat" explain abis; do
  [[ $page == *"$command"* ]]
  read -ra words <<<"$command"
  for option in $(abiparity "${words[@]}" --help | awk '/^ +-/ { print $1 }' | tr , ' '); do
    [[ $page == *"$option"* ]]
  done
done

# shellcheck source=tool/packaging/abiparity.bash
source "$prefix/share/bash-completion/completions/abiparity"
completes() {
  COMP_WORDS=(abiparity "${@:2}") COMP_CWORD=$(($# - 1))
  _abiparity abiparity "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$1" ]]
}
completes check ch
completes --strict check --str
completes sarif check --format sa
completes "riscv32 riscv64" dump --abi ri
completes tail-padding explain tail-p

mkdir outside
cp meter.h outside
cat >outside/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(outside NONE)
find_package(abiparity 1.0 REQUIRED)
if(NOT COMMAND abiparity_add_check)
  message(FATAL_ERROR "the package lacks abiparity_add_check")
endif()
add_custom_target(run ALL abiparity::abiparity explain meter ${CMAKE_SOURCE_DIR}/meter.h)
END
cmake -S outside -B outside/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
[[ $(cmake --build outside/build) == *litres* ]]
