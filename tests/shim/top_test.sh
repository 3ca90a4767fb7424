#!/bin/sh
# Tests pmu64 top, cgroups and throttling with the programs in folder $1. Plain sh, for the guests.
# shellcheck disable=SC2016 # The inner shells expand their own variables.
set -u
# shellcheck source=tests/shim/checks.sh
. "$(dirname "$0")/checks.sh"

if ! pmu64 info >out; then
  if required perf || [ "${ABIPARITY_TEST_NO_SKIP-}" = 1 ]; then exit 1; fi
  echo "skipped: no event can be opened here"
  exit 77
fi
hot='spin_inner'
grep -q '^symbols.*yes' out || hot='\[unknown\]'

run 0 pmu64 top -e cpu-clock:u -n -E 1 -d 1000 profile_workload spin 20
shows "^[0-9.]+ s of 'profile_workload spin 20'$"
shows '^[1-9][0-9]* samples of cpu-clock:u$'
shows '^Overhead +Samples +Shared Object +Symbol$'
shows "^ *([6-9][0-9]|100)\.[0-9]{2}% +[1-9][0-9]* +profile_workload +\[\.\] $hot$"
[ "$(grep -c % out)" = 1 ] || fail "-E 1 shows other rows"
lacks "$(printf '\033')"

run 0 pmu64 top -e cpu-clock:u -e page-faults:u -s tid -d 1000 profile_workload family 10
shows '%  [0-9]+:worker$'
shows 'samples? of page-faults:u$'
run 0 pmu64 top -U -e cpu-clock:u -d 1000 profile_workload spin 3
lacks %
run 7 pmu64 top sh -c 'exit 7'
run 0 pmu64 top -d 0.1 --iterations 3 -p $$
[ "$(grep -c ' s of process' out)" = 3 ] || fail "it did not show three tables"
run 2 pmu64 top -s colour true
run 2 pmu64 top -e cycels true
run 2 pmu64 top -G '' true
run 1 pmu64 top -G no/such/cgroup true
shows cgroup

# A burst shows although nothing follows it, and is gone from the later tables.
mkfifo go
sh -c 'read -r _ <go; profile_workload spin 10; read -r _ <go' &
pmu64 top -e cpu-clock:u -d 0.1 -p $! >out 2>&1 &
await grep -q 'samples of' out
echo >go
await grep -Eq "$hot" out
# shellcheck disable=SC2317 # await calls it.
is_quiet() { grep -E 'samples? of' out | tail -n 1 | grep -q '^0 '; }
await is_quiet
echo >go
wait

run 0 pmu64 record -e cpu-clock:u -F 2000000000 true
shows "2000000000 Hz is above the kernel's limit.* samples at $(cat /proc/sys/kernel/perf_event_max_sample_rate) Hz"
run 0 pmu64 record -e cpu-clock/freq=2000000000/u true
shows "above the kernel's limit"

# These change the kernel's settings, so they need a guest.
if required own-kernel; then
  mount -t cgroup2 none /sys/fs/cgroup
  mkdir -p /sys/fs/cgroup/inside/below
  echo +pids >/sys/fs/cgroup/cgroup.subtree_control
  cp "$(command -v profile_workload)" outsider
  both='./outsider spin 10; echo $$ >/sys/fs/cgroup/inside/below/cgroup.procs; exec profile_workload spin 10'
  run 0 pmu64 top -G inside -e cpu-clock:u -s comm -d 1000 sh -c "$both"
  shows "s of cgroup 'inside'"
  shows '%  profile_workloa'
  lacks outsider
  run 0 pmu64 record -G /sys/fs/cgroup/inside -e page-faults -c 1 sh -c "$both"
  run 0 pmu64 script -F comm
  shows profile_workloa
  lacks outsider
  run 0 pmu64 stat -x, -G inside -e page-faults true
  shows '^(0|<not counted>),,page-faults,inside,'
  run 0 pmu64 stat -x, -A -G inside -e page-faults sh -c "$both"
  shows '^CPU0,[1-9][0-9]*,,page-faults,inside,'
  umount /sys/fs/cgroup
fi
if required own-kernel && required pmu; then
  run 0 pmu64 record -e cycles -c 2000000 profile_workload spin 5
  lacks throttled
  sysctl -qw kernel.perf_event_max_sample_rate=500
  run 0 pmu64 record -q -e cycles -c 100000 profile_workload spin 5
  shows 'throttled the sampling [0-9]+ times, for up to [1-9][0-9]* ms'
  run 0 pmu64 report
  shows '^# Throttled: [0-9]+ times, for up to [1-9]'
  run 0 pmu64 report --folded
  shows '^pmu64: the kernel throttled'
  run 0 pmu64 top -e cycles -c 100000 -d 1000 profile_workload spin 5
  shows '^THROTTLED [0-9]+ times'
  sysctl -qw kernel.perf_event_max_sample_rate=100000
fi
finish
