#!/usr/bin/env bash
# A 32-bit monitor records on a 64-bit kernel in QEMU, and this machine's perf reads the files.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

# Hexadecimal numbers are compared as text, since awk's numbers have 53 bits.
count_in_kernel_text() {
  awk 'NR == FNR { bound[$3] = $1 ""; next }
    { ip = sprintf("%16s", $2); gsub(/ /, "0", ip) }
    $1 == "K" && ip >= bound["_stext"] && ip < bound["_etext"] { ++inside }
    END { print inside + 0 }' kernel_text "$1"
}

# perf has much to say about not finding a foreign kernel's symbols.
perf() { command perf "$@" 2>perf.err || fail "perf $*: $(<perf.err)"; }

# check_guest KERNEL ARCHITECTURE
check_guest() {
  type -P perf >/dev/null || skip "perf is not installed"
  "$here/../../../scripts/guest" --add "$bin/pmu64" --add "$bin/profile_workload" --out . "$1" \
    "$here/record_in_guest.sh"
  mkdir -p root/bin
  cp "$bin/profile_workload" root/bin/

  # perf here, and pmu64 in the guest, print the same.
  # A big-endian pipe has no event names, and perf makes up "cpu-clock:HG".
  for name in calls faults all tracepoint pipe running full; do
    perf_script -i $name.data --ns -G -F comm,pid,tid,time,period,event,ip,dso |
      sed 's/:HG:/:/' | sort >theirs
    sort $name.txt >ours
    same theirs ours
    perf report -i $name.data --stdio >summary
    has summary '^ +[0-9.]+%'
  done

  perf report -i calls.data --header --stdio --no-children -g none --symfs root >summary
  has summary "^# arch : $2$"
  has summary '\[\.\] spin_inner$'

  perf script -i faults.data -F addr >addresses
  equal "$(grep -cw "$(<address)" addresses)" 100

  perf script -i all.data -F misc,ip >ips
  local in_kernel inside
  in_kernel=$(grep -c ^K ips)
  inside=$(count_in_kernel_text ips)
  ((inside * 10 > in_kernel * 9)) || fail "only $inside of $in_kernel are in the kernel's text"

  has running.txt ' \(/bin/busybox\)$'
  perf script -i running.data --show-mmap-events -F pid >mappings
  has mappings "\[0x$(awk -F- '/vdso/ { sub(/^0+/, "", $1); print $1 }' maps)\(.*\[vdso\]"

  perf script -i tracepoint.data >fields
  has fields 'sched_process_exec: filename=/bin/profile_workload pid=[0-9]+'

  has full.err 'cannot write: No space left on device'
  has full.err '^status 1$'
}

test_arm_on_arm64() {
  check_guest arm64 aarch64
  has calls.txt ' cycles: '
  perf script -i calls.data --symfs root -F ip,sym | awk -v RS= '{ print $2, $4, $6 }' >chains
  has chains '^spin_inner spin_outer main$'
}

test_s390_on_s390x() { check_guest s390x s390x; }

run_tests "$@"
