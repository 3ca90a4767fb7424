#!/bin/sh
# Tests the pmu64 in folder $1 on the guest of `scripts/guest --two-kinds-of-core`. It switches CPUs
# off and changes the kernel's settings.
# shellcheck disable=SC2016 # The inner shells expand their own variables.
set -u
# shellcheck source=tests/shim/checks.sh
. "$(dirname "$0")/checks.sh"
required two-kinds || exit 2

echo 'i=0; while [ $i -lt $1 ]; do i=$((i + 1)); done' >work
# count EVENT: its value in the columns of `out`.
count() { grep -F -- "$1" out | head -n 1 | cut -d, -f1; }
# near A B: within a tenth.
near() { if [ $((10 * $1)) -lt $((9 * $2)) ] || [ $((10 * $1)) -gt $((11 * $2)) ]; then fail "$1 is not near $2"; fi; }
on_both='taskset 1 sh work 100; taskset 2 sh work 2000'

run 0 taskset 2 pmu64 stat -x, -e inst_retired:u,instructions:u,arm_ac57::INST_RETIRED:u sh -c "$on_both"
all=$(count instructions)
near $(($(count a53/) + $(count a72/))) "$all"
near "$(count arm_ac57::)" "$all"
[ $((5 * $(count a53/))) -lt "$all" ] || fail "the time on the other kind was scaled"
[ "$(grep -c ',100.00,' out)" = 4 ] || fail "it shows multiplexing"
run 0 pmu64 stat -x, -e '{inst_retired,cpu_cycles}' sh -c "$on_both"
[ "$(grep -c '^[1-9]' out)" = 4 ] || fail "the group was not split"

# A vendor's event that Arm defines for every core is sampled on each. Another says where it counts.
run 0 taskset 2 pmu64 record -e arm_ac57::CPU_CYCLES -c 200000 sh work 1000
shows 'wrote [1-9][0-9]+ samples'
run 0 pmu64 stat -x, -e l1d_read_access:u true
shows ',armv8_cortex_a53/l1d_read_access/u,'
run 0 pmu64 record -e l1d_read_access:u -e cs true
shows 'one kind of core, so what runs on CPU 1 is not sampled'

# The command brings CPU 1 online, and works there once the monitor has had time to notice.
switch=/sys/devices/system/cpu/cpu1/online
late="echo 1 >$switch; sleep 0.5; taskset 2 sh work 2000"
for target in -a --sample-cpu; do
  echo 0 >$switch
  run 0 pmu64 record $target -e cycles:u,page-faults:u -c 100000 sh -c "$late"
  run 0 pmu64 script -F comm,cpu,event
  [ "$(grep -c 'sh \[001\].* cycles' out)" -gt 50 ] || fail "record $target misses the late CPU"
  lacks '^pmu64: '
done
echo 0 >$switch
run 0 pmu64 stat -x, -a -A -e instructions:u sh -c "$late"
shows '^CPU1,[1-9][0-9]{7,},'
echo 0 >$switch
run 0 pmu64 stat -x, -a -e instructions:u sh -c "$late"
shows '^[1-9][0-9]{7,},'

finish
