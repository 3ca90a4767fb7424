#!/usr/bin/env bash
# A 32-bit monitor records on a 64-bit kernel in QEMU, and this machine's perf reads the files.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/shim/profile/call_tree.sh
source "$here/call_tree.sh"
# shellcheck source=tests/shim/profile/judge_jobs.sh
source "$here/judge_jobs.sh"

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
      sed 's/:HG:/:/' | columns | sort >theirs
    columns <$name.txt | sort >ours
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

build_arm_call_trees() {
  local arm=arm-linux-gnueabihf-gcc
  mkdir trees lib
  cp /usr/arm-linux-gnueabihf/lib/{ld-linux-armhf.so.3,libc.so.6,libgcc_s.so.1} /usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1 lib/
  mkdir lib/aarch64-linux-gnu
  cp /usr/aarch64-linux-gnu/lib/libc.so.6 lib/aarch64-linux-gnu/
  cd trees
  build_call_tree t32-debug $arm -mthumb -static -g
  build_call_tree t32-exidx $arm -mthumb -funwind-tables
  build_call_tree t32-bare $arm -mthumb -static
  build_call_tree a32-debug $arm -marm -g
  build_call_tree a32-exidx $arm -marm -static -funwind-tables
  build_call_tree a32-bare $arm -marm
  build_call_tree a64-static aarch64-linux-gnu-gcc -static
  build_call_tree a64-shared aarch64-linux-gnu-gcc
  build_call_tree a64-bare aarch64-linux-gnu-gcc -fno-asynchronous-unwind-tables -fno-unwind-tables
  cd ..
}

test_arm_answers_without_perf() {
  build_arm_call_trees
  "$here/../../../scripts/guest" --timeout 1800 --cpus 2 --add "$bin/pmu64" --add "$bin/profile_workload" \
    --add trees --add lib --out . arm64 "$here/arm_in_guest.sh"
  has_whole_stacks trees.txt {t32,a32}-{debug,exidx,bare} a64-{static,shared,bare}

  has thumb.err 't32-debug is Thumb-2 code'
  has thumb.err 'the callchains of [0-9]+ samples in Thumb-2 code are false'
  has list.txt '^  cycles OR cpu-cycles +\[Hardware event\]'
  has list.txt '^  l1d_cache_refill +\[Vendor event\]'
  has list.txt '^  sched:sched_switch +\[Tracepoint event\]'
  has vendor.txt '^[1-9][0-9]*,,arm_ac57::CPU_CYCLES,'
  equal "$(grep ,INST_RETIRED:u, vendor.txt | cut -d, -f1)" "$(grep ,Instructions:u, vendor.txt | cut -d, -f1)"
  [[ $(<release.txt) != 6.1.* ]] || has counts.err 'cannot follow new threads and children with :S'
  has counts.txt '^ +true .* page-faults'
  has paranoid.err 'perf_event_paranoid is 3: .* CAP_SYS_ADMIN'

  # perf gives no name to the kernel's functions here, so they are left out on both sides.
  perf script -i fields.data -F event,trace | sed 's/call_site=[^ ]*//; s/(nil)/0x0/' | sort >theirs
  sed 's/call_site=[^ ]*//' fields.txt | sort >ours
  same theirs ours
  has fields.txt 'kmalloc: call_site=[a-z_]+[^ ]*\+0x[0-9a-f]+ ptr=0xffff[0-9a-f]{12} bytes_req=[0-9]{3,4} '
  lacks fields.txt 'bytes_req=([0-9]{1,2}|[2-9][0-9]{3}) '
  has fields.txt 'sys_exit: NR [0-9]+ = -2$'

  # Counting on one kind alone would give half.
  awk -F, 'NR == FNR { plain = $1; next } { exit !($1 > 0.95 * plain && $1 < 1.05 * plain) }' plain.txt hybrid.txt ||
    fail "the kinds of core do not add up: $(cat plain.txt hybrid.txt)"
}

test_the_jobs_on_arm() {
  local job names=(frames weights stripped callers builds waits overwrite control orphan)
  build_jobs arm-linux-gnueabihf
  "$here/../../../scripts/guest" --timeout 1800 --add "$bin/pmu64" --add programs --out . arm64 \
    "$here/jobs.sh" /work/programs /out "${names[@]}"
  for job in "${names[@]}"; do "judge_$job"; done
}

test_s390_on_s390x() { check_guest s390x s390x; }

run_tests "$@"
