#!/bin/sh
# Tests pmu64 info, pmu64 stat and the examples, which are in folder $1. Plain sh, for the guests.
set -u
# shellcheck source=tests/shim/checks.sh
. "$(dirname "$0")/checks.sh"

if ! pmu64 info >out; then
  cat out
  if required perf || [ "${ABIPARITY_TEST_NO_SKIP-}" = 1 ]; then exit 1; fi
  echo "skipped: no event can be opened here"
  exit 77
fi
shows '^kernel: +(32|64)-bit '
shows '^software events: .*page-faults'
run 0 pmu64 --version
shows '^pmu64 [0-9]+\.[0-9]+\.[0-9]+$'

# The columns.
run 0 pmu64 stat -x, -e task-clock,faults -e '{cs,dummy}' -- ls /
shows '^[0-9]+\.[0-9]{2},msec,task-clock(:u)?,[1-9][0-9]*,100.00,[0-9.]+,CPUs utilized$'
shows '^[1-9][0-9]*,,faults(:u)?,[1-9][0-9]*,100.00,'
shows '^0,,dummy'
run 0 pmu64 stat ls /
shows "^ Performance counter stats for 'ls /':$"
shows '^ +([0-9]+|<not supported>) +cycles'
shows '^ +[0-9]+\.[0-9]{9} seconds time elapsed$'
# shellcheck disable=SC2016 # The command ends once two intervals have been printed.
run 0 pmu64 stat -x';' -I 20 -e faults sh -c 'until [ "$(wc -l <out)" -ge 2 ]; do sleep 0.01; done'
shows '^ +[0-9]+\.[0-9]{9};[1-9][0-9]*;;faults'

# User and system time, repeats, details and JSON.
run 0 pmu64 stat -d -e Faults true
shows '^ +[0-9]+\.[0-9]{9} seconds user$'
shows '^ +[0-9]+\.[0-9]{9} seconds sys$'
shows ' LLC-load-misses'
run 0 pmu64 stat -r 3 -e faults -o counts sh -c 'echo ran; grep SigBlk /proc/self/status; ulimit -n'
[ "$(sort out | uniq -c | grep -c '^ *3 ')" = 3 ] || fail "the three runs differ"
run 0 cat counts
shows "' \(3 runs\):$"
shows 'faults.*\( \+- +[0-9]+\.[0-9]{2}% \)$'
run 0 pmu64 stat -r 2 -x, -e faults true
shows '^[1-9][0-9]*,,faults(:u)?,[0-9]+\.[0-9]{2}%,[0-9]+,100.00,'
run 0 pmu64 stat -j -e 'faults/name=a"b\c/' true
shows '^\{"counter-value" : "[1-9][0-9]*\.000000", "unit" : "", "event" : "a\\"b\\\\c(:u)?", "event-runtime" : [0-9]+, "pcnt-running" : 100.00, "metric-value" : [0-9.]+, "metric-unit" : ""\}$'
run 0 pmu64 stat -x, --per-thread -p $$ -e faults true
shows "^[^,]+-$$,[^,]+,,faults"
run 2 pmu64 stat -A true
shows 'needs -a or -C'
run 2 pmu64 stat --per-thread true

run 0 pmu64 list
shows '^  page-faults OR faults +\[Software event\]$'
run 0 pmu64 list '*-FAULTS'
[ "$(wc -l <out)" = 5 ] || fail "the glob matches other events"
run 2 pmu64 reprot
shows "no command 'reprot'; the nearest is 'report'"
run 0 pmu64 help
shows '^ +report '
run 0 pmu64 help report
shows '--flamegraph'

# The command's arguments, output and status are its own.
run 0 pmu64 stat -x, -e faults -o 'my counts' printf '<%s>' -e '[a,b]' '' 'c d' --help
[ "$(cat out)" = '<-e><[a,b]><><c d><--help>' ] || fail "the command's output changed"
run 0 cat 'my counts'
shows '^[1-9][0-9]*,,faults'
run 7 pmu64 stat -x, -e faults -- sh -c 'exit 7'
shows ',faults'
# shellcheck disable=SC2016
run 137 pmu64 stat -x, -e faults -- sh -c 'kill -9 $$'
run 127 pmu64 stat -e faults no-such-program
shows "cannot run 'no-such-program'"

# A mistake stops it before the command runs, and before the output file is touched.
run 2 pmu64 stat -e cycels -o 'my counts' touch ran
shows "no event 'cycels'"
run 1 pmu64 stat -o no/such/folder touch ran
shows 'cannot write to no/such/folder'
run 2 pmu64 stat --frobnicate touch ran
run 2 pmu64 stat -a -p 1 touch ran
if [ -e ran ] || [ ! -s 'my counts' ]; then fail "a mistake had effects"; fi
run 1 pmu64 stat -p 2147483647
shows 'no process 2147483647'

# Ctrl-C, sent by the command so that it comes at a known time. A command that was started in the
# background ignores SIGINT, and then ends by itself.
# shellcheck disable=SC2016
pmu64 stat -x, -e faults -- sh -c 'kill -INT $PPID; exec sleep 3' 2>out
case $? in 130 | 0) ;; *) fail "Ctrl-C made it fail" ;; esac
shows '^[1-9][0-9]*,,faults'
# shellcheck disable=SC2016
run 143 pmu64 stat -x, -e faults -- sh -c 'kill -TERM $PPID; exec sleep 20'
shows '^[1-9][0-9]*,,faults'

# Another process: until a signal comes, or until it exits.
rm out
mkfifo go
sh -c 'read -r _ <go; ls / >/dev/null' &
watched=$!
pmu64 stat -x, -e faults -p "$watched" -o interrupted &
monitor=$!
pmu64 stat -x, -I 20 -e faults -p "$watched" -o out &
await test -e interrupted
await test -s out
kill -INT "$monitor"
wait "$monitor" || fail "a signal made it fail"
grep -q ',faults' interrupted || fail "no counts after a signal"
echo >go
wait
shows ',[1-9][0-9]*,,faults'

if required cpus; then
  run 0 pmu64 stat -x, -a -e cpu-clock sleep 0.1
  shows '^[1-9][0-9]{2,}\.[0-9]{2},msec,cpu-clock'
  run 0 pmu64 stat -x, -A -a -e cpu-clock true
  shows '^CPU0,[0-9.]+,msec,cpu-clock'
  run 0 pmu64 stat -x, --per-thread -a -e task-clock true
  shows '^pmu64-[0-9]+,[0-9.]+,msec,task-clock'
fi

method='(read\(\)|rdpmc|mrs|mrc)'
if required user-reads; then method='(rdpmc|mrs|mrc)'; fi
for language in c cpp; do
  run 0 "example_count_$language"
  shows '^[1-9][0-9]* page-faults'
  run 1 "example_count_$language" cycels
  run 0 "example_self_monitor_$language"
  shows "^[1-9][0-9]{3,} [a-z:-]+ by $method$"
  run 0 "example_sample_$language"
  shows '^[1-9][0-9]+ samples, 0 lost'
  run 0 "example_profile_$language"
  if pmu64 info | grep -q '^symbols.*yes'; then shows '^[1-9][0-9]* of [0-9]+ samples are below work\(\)$'; fi
done

run 0 pmu64_perf32_test

finish
