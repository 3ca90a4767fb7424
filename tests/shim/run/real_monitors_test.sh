#!/usr/bin/env bash
# Runs other people's monitors under `pmu64 run`: Debian's i386 perf on this kernel, and libperf for
# ARM32 on an arm64 guest. Folder $1 holds the builds i386 and arm.
set -euo pipefail
builds=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../../..")
# shellcheck source=scripts/foreign-packages.sh
source "$project/scripts/foreign-packages.sh"
# shellcheck source=tests/shim/checks.sh
source "$project/tests/shim/checks.sh" "$builds/i386/bin"
set +e

root=$builds/i386/debian-perf
if [[ ! -d $root ]]; then
  open_foreign_archive i386 "$PWD/apt" || exit
  # Without a list of installed packages, that is perf and all that it depends on.
  foreign_apt apt-get install -y --download-only --no-install-recommends linux-perf || exit
  for package in apt/cache/archives/*.deb; do dpkg-deb -x "$package" files; done
  mv files "$root"
fi
perf=("$(find "$root" -type f -name ld-linux.so.2)" --library-path
  "$root/lib/i386-linux-gnu:$root/usr/lib/i386-linux-gnu" "$root/usr/bin/perf")

cat >work.c <<'END'
__attribute__((noipa)) void leaf(void) { for (volatile int i = 0; i < 20000000; i++); }
__attribute__((noipa)) void middle(void) { leaf(); __asm__(""); }
int main(void) { for (int i = 0; i < 7; i++) middle(); }
END
i686-linux-gnu-gcc -O2 -fomit-frame-pointer -static work.c -o work
leaf=mem:0x$(nm work | awk '$3 == "leaf" { print $1 }'):x

run 255 "${perf[@]}" record -N --call-graph dwarf ./work
run 0 pmu64 run -v -- "${perf[@]}" record -N --call-graph dwarf ./work
shows 'mended sample_regs_user'
run 0 pmu64 report --folded
shows '^work;_start;.*main;middle;leaf [1-9]'
run 0 "${perf[@]}" stat -x, -e "$leaf" ./work
shows '^<not supported>'
run 0 pmu64 run -- "${perf[@]}" stat -x, -e "$leaf" ./work
shows '^7,,mem:'

tar -xf /usr/src/linux-source-6.12.tar.xz --strip-components=1 --wildcards \
  '*/tools/'{arch,build,include,lib,scripts}
for library in api perf; do
  run 0 make -C tools/lib/$library ARCH=arm CROSS_COMPILE=arm-linux-gnueabihf- \
    OUTPUT="$PWD/tools/lib/$library/" "$PWD/tools/lib/$library/lib$library.a"
done
run 0 arm-linux-gnueabihf-gcc -O2 -static -Itools/lib/perf/include \
  "$project/tests/shim/data/libperf_counter.c" tools/lib/perf/libperf.a tools/lib/api/libapi.a -o counter
run 0 "$project/scripts/guest" --add "$builds/arm/bin/pmu64" --add counter arm64 \
  sh -c 'counter; pmu64 run -v -- counter'
shows '^libperf counts 0$'
shows '^libperf counts 100[0-9]{5}$'
cat out
finish
