#!/usr/bin/env bash
# record -g on Debian's own stripped programs, which this downloads: i386 here, and armhf in a guest.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=scripts/foreign-packages.sh
source "$here/../../../scripts/foreign-packages.sh"

# unpack ARCH: the programs and all that they need go to the folder root.
unpack() {
  local package packages
  mkdir apt
  open_foreign_archive "$1" "$PWD/apt" || skip "Debian's packages for $1 cannot be had"
  mapfile -t packages < <(foreign_apt apt-cache depends --recurse --important lua5.4 sqlite3 mawk jq bzip2 bc | grep -E '^(lib|zlib)')
  foreign_apt apt-get download lua5.4 sqlite3 mawk jq bzip2 bc "${packages[@]}"
  for package in apt/*.deb; do dpkg-deb -x "$package" root; done
  rm -rf root/usr/share root/usr/lib/*/gconv
}

has_whole_stacks() {
  local file
  for file in lua sqlite3 mawk jq bzip2 bc; do
    awk -v name=$file '{ all += $NF } /;\[truncated\]/ { cut += $NF }
      END { printf "%s: %.1f%% of %d stacks are whole\n", name, 100 - 100 * cut / all, all
            exit !(all >= 100 && cut <= 0.02 * all) }' $file.txt || fail "$(grep -F '[truncated]' $file.txt)"
  done
}

test_i386() {
  need_sampling -e cpu-clock:u
  unpack i386
  "$here/debian_programs.sh" "$PWD/root" i386-linux-gnu ld-linux.so.2 10 .
  has_whole_stacks
}

test_armhf() {
  unpack armhf
  "$here/../../../scripts/guest" --timeout 1800 --add "$bin/pmu64" --add root --out . arm64 \
    "$here/debian_programs.sh" /work/root arm-linux-gnueabihf ld-linux-armhf.so.3 1 /out
  has_whole_stacks
}

run_tests "$@"
