#!/usr/bin/env bash
# The formats of pmu64 report, judged by perf report.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

record_family() {
  need_sampling -e cpu-clock:u
  pmu64 record -q -g -e cpu-clock:u "$@" -- profile_workload family 30
}

# same_rows PATTERN OPTION...: perf lists each address without a name by itself, so only some are held.
same_rows() {
  perf report --stdio -q -g none "${@:2}" 2>/dev/null | grep -E "$1" | tr -s ' ' | sed 's/ $//' | sort >theirs
  pmu64 report --stdio -q -g none "${@:2}" | grep -E "$1" | tr -s ' ' | sort >ours
  same theirs ours
}

test_the_table_has_the_figures_of_perf() {
  record_family
  same_rows ' (spin_[a-z_]*|main)( |$)' -n
  same_rows ' spin_' --no-children --sort sym
  same_rows ' profile_workload' --sort dso
  same_rows . --no-children --sort comm -n
  pmu64 report --percent-limit 50 >out
  has out '^# Children +Self +Command +Shared Object +Symbol$'
  lacks out ' worker '
}

test_a_recursive_function_counts_once_in_each_stack() {
  need_sampling -e cpu-clock:u
  pmu64 record -q --call-graph fp -e page-faults:u -c 1 -- profile_workload deep 1000 >/dev/null
  same_rows ' fault_below' -n
}

test_folded_stacks_add_up_and_events_stay_apart() {
  record_family -e page-faults/period=1/u
  expect 0 pmu64 report --folded
  has out '^profile_workloa;.*main;spin_family;spin_outer;spin_inner [0-9]+$'
  has err 'this shows cpu-clock:u and leaves out 1 other event'
  equal "$(sed 's/ [0-9]*$//' out | sort | uniq -d)" ''
  for event in cpu-clock page-faults/period=1/u; do
    equal "$(pmu64 report --folded --event $event | awk '{ sum += $NF } END { print sum }')" \
      "$(perf script -G -F event | grep -c $event)"
  done
  equal "$(pmu64 report | grep -c '^# Samples: ')" 2
  expect 2 pmu64 report --event cycles
  has err 'it has cpu-clock:u, page-faults/period=1/u'
}

test_mistakes_are_named() {
  cp "$here/samples/1.0-s390-on-s390x.data" perf.data
  expect 2 pmu64 report --sort parent
  has err "'parent' is not comm, dso, symbol, srcline, pid, tid or cpu"
  expect 2 pmu64 report --flamegraph ./perf.data
  has err 'would replace the recording'
  expect 1 pmu64 report --flamegraph no/page.html
  has err 'cannot write no/page.html'
  head -c 5000 perf.data >cut.data
  expect 1 pmu64 report -i cut.data
  has out '^# Samples: '
  has err 'cut.data: is cut off'
}

test_recordings_of_other_projects_are_read_whole() {
  [[ ${PMU64_RECORDINGS_DIR-} ]] || skip "PMU64_RECORDINGS_DIR is not set to a folder with a samples.txt"
  local count file
  [[ -s $PMU64_RECORDINGS_DIR/samples.txt ]]
  while read -r count file; do
    expect 0 pmu64 script -i "$PMU64_RECORDINGS_DIR/$file"
    equal "$file $(wc -l <out)" "$file $count"
    expect 0 pmu64 report -i "$PMU64_RECORDINGS_DIR/$file"
    equal "$file $(awk '/^# Samples:/ { sum += $3 } END { print sum }' out)" "$file $count"
  done <"$PMU64_RECORDINGS_DIR/samples.txt"
}

run_tests "$@"
