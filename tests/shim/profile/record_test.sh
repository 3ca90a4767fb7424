#!/usr/bin/env bash
# pmu64 record on this machine's kernel, judged by perf.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

hottest() {
  perf report --stdio -q --no-children -g none --sort symbol 2>/dev/null |
    awk '$2 == "[.]" && !seen++ { print $3 }'
}

has_samples() { [[ $(pmu64 script -F tid 2>/dev/null) ]]; }

test_perf_names_the_functions_of_a_command() {
  need_sampling
  expect 0 pmu64 record --call-graph fp -- profile_workload spin 100
  has err 'wrote [0-9]+ samples to perf.data'
  equal "$(hottest)" spin_inner
  perf script -F ip,sym | awk -v RS= '{ print $2, $4, $6 }' >chains
  has chains '^spin_inner spin_outer main$'
  agree perf.data
  equal "$(wc -l <ours)" "$(awk '/wrote/ { print $3 }' err)"
  agree_on_frames perf.data
}

test_threads_and_children_keep_their_names_and_mappings() {
  need_sampling
  pmu64 record -q -- sh -c 'profile_workload family 60; true'
  perf script -F comm,tid,ip,sym | awk '$4 == "spin_inner" { print $1, $2 }' | sort -u >tasks
  equal "$(cut -d' ' -f1 tasks | xargs)" 'profile_workloa profile_workloa worker'
  agree perf.data
}

test_a_running_process() {
  need_sampling
  profile_workload spin 2000000000 &
  eventually grep -q profile_workload "/proc/$!/maps"
  pmu64 record -q -p $! &
  eventually has_samples
  kill -TERM $!
  wait $!
  equal "$(hottest)" spin_inner
  agree perf.data
}

# The host's shell is a 64-bit program even when the monitor is not.
test_a_running_process_with_addresses_above_4_gib() {
  need_sampling
  [[ $(getconf LONG_BIT) == 64 ]] || skip_as_impossible "this machine has no 64-bit programs"
  while :; do :; done &
  local shell=$!
  pmu64 record -q -p $shell &
  eventually has_samples
  kill -TERM $!
  wait $!
  agree perf.data ip,dso
  has ours ' [0-9a-f]{12} \(.*/(bash|libc.*)\)'
}

test_all_cpus_with_kernel_functions() {
  need_sampling -a
  pmu64 record -q -a --call-graph fp -e page-faults -c 1 -m 1024 -- profile_workload faults 100 >/dev/null
  perf script -F ip,sym,dso >frames
  has frames 'fault_below \('
  has frames 'load_elf_binary \(\[kernel.kallsyms\]\)'
  agree_on_all_cpus perf.data comm,pid,tid,cpu,time,ip
}

test_the_kernel_image_ends_with_its_text() {
  need_sampling -a
  local start size end
  end=$(awk '$3 == "_etext" { print $1 }' /proc/kallsyms)
  ((16#${end:-0} != 0)) || skip "/proc/kallsyms hides the kernel's addresses"
  pmu64 record -q true
  perf script --show-mmap-events -F pid >mappings
  IFS='[()' read -r _ start size _ < <(grep -F '[kernel.kallsyms]' mappings)
  equal $((start + size)) $((16#$end))
}

test_events_and_groups() {
  need_sampling
  pmu64 record -q -e '{cpu-clock,task-clock}' -e page-faults -- profile_workload family 30
  equal "$(perf evlist -g 2>/dev/null | sed 's/:u//g' | xargs)" '{cpu-clock,task-clock} page-faults'
  agree perf.data
  for event in cpu-clock task-clock page-faults; do has ours " $event:"; done
}

test_the_period_is_exact_and_so_is_the_address() {
  need_sampling
  local address
  address=$(pmu64 record -q -e page-faults -c 10 -d -- taskset -c "$(first_cpu)" \
    profile_workload faults 1000)
  agree perf.data period,addr,ip
  equal "$(grep -Ec "^ +10 +$address " ours)" 100
  expect 0 pmu64 record -e cpu-clock,page-faults/period=10/ true
  has err 'page-faults/period=10/.* will be sampled every time'
}

test_ctrl_c_leaves_a_whole_file() {
  need_sampling
  set -m # For a process group of its own, as at a terminal.
  # Whoever started these tests in the background has passed on an ignored SIGINT.
  env --default-signal=INT pmu64 record -q -- profile_workload spin 2000000000 &
  eventually has_samples
  kill -INT -- -$!
  expect 130 wait $!
  agree perf.data
}

test_a_killed_monitor_leaves_its_samples() {
  need_sampling
  profile_workload spin 2000000000 &
  pmu64 record -q -p $! &
  eventually has_samples
  kill -KILL $!
  expect 137 wait $!
  expect 1 pmu64 script
  has out profile_workloa
  has err "cut off at byte $(stat -c %s perf.data)"
}

test_an_earlier_file_is_kept() {
  need_sampling
  echo earlier >perf.data
  expect 2 pmu64 record -e no-such-event true
  expect 127 pmu64 record ./no-such-command
  equal "$(echo perf.data*) $(<perf.data)" 'perf.data earlier'
  expect 3 pmu64 record sh -c 'exit 3'
  equal "$(echo perf.data*) $(<perf.data.old)" 'perf.data perf.data.old earlier'
  equal "$(stat -c %a perf.data)" 600
  expect 0 pmu64 script
}

test_no_room_is_an_error_and_the_file_still_opens() {
  need_sampling
  expect 1 bash -c 'ulimit -f 100; pmu64 record -e page-faults -c 1 profile_workload faults 50000'
  has err 'perf.data: cannot write: File too large; the recording stops after [0-9]+ bytes'
  agree perf.data
  expect 1 pmu64 record -o /dev/full true
  has err 'No space left on device'
  expect 1 pmu64 record -o missing/perf.data true
  has err 'cannot create missing/perf.data: No such file'
}

test_every_sample_is_written_or_reported_lost() {
  need_sampling
  # shellcheck disable=SC2016 # The command stops its parent, the monitor, while it overfills the ring.
  expect 0 pmu64 record -e page-faults -c 1 -m 1 -d -- \
    sh -c 'kill -STOP $PPID; until grep -q "^State:.T" /proc/$PPID/status; do :; done
      profile_workload faults 20000; kill -CONT $PPID'
  local lost
  lost=$(awk '$2 == "lost" { print $3 }' err)
  ((lost > 19000)) || fail "lost '$lost' of 20000"
  expect 0 pmu64 script
  has err "the recording lost $lost samples"
  perf report --stdio >summary 2>/dev/null
  has summary "Total Lost Samples: $lost$"
}

test_a_pipe_carries_the_recording_alone() {
  need_sampling
  pmu64 record -q -e page-faults,cpu-clock -o - -- profile_workload faults 1000 2>err | cat >piped
  has err '^[0-9a-f]+$'
  agree piped
  pmu64 script -i - --ns -F comm,pid,tid,time,period,event,ip,dso < <(cat piped) | sort >streamed
  same ours streamed
}

test_compression_loses_nothing() {
  need_sampling
  local options=(-T -e page-faults -c 1 --call-graph fp -m 1024 -- profile_workload deep 2000)
  expect 0 pmu64 record -z "${options[@]}"
  agree perf.data
  equal "$(wc -l <ours)" "$(awk '/wrote/ { print $3 }' err)"
  (($(stat -c %s perf.data) < 2000 * 120 * 8 / 10)) || fail "it is not compressed: $(<err)"
  pmu64 record -q --compression-level=9 -o - "${options[@]}" >piped 2>/dev/null
  agree piped
}

test_an_ordinary_user_gets_callchains_and_stacks() {
  need_sampling
  (($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
  chmod 777 .
  cp "$bin/profile_workload" .
  local mode
  for mode in -g --call-graph=dwarf; do
    expect 0 as_ordinary_user pmu64 record $mode -- ./profile_workload spin 30
    expect 0 as_ordinary_user pmu64 report --folded
    has out ';main;spin_outer;spin_inner [0-9]+$'
  done
}

test_wrong_options_are_named() {
  expect 2 pmu64 record -c -1 true
  has err "'-1' is not a whole number"
  expect 2 pmu64 record -c 10 -F 10 true
  has err excludes
  expect 2 pmu64 record --call-graph lbr true
  has err "'lbr' is not fp, dwarf or dwarf,BYTES"
  expect 2 pmu64 record --filter 'pid == 1' true
  has err 'must follow the -e of a tracepoint'
  expect 2 pmu64 record -e cpu-clock --filter 'pid == 1' true
  has err 'a filter is for a tracepoint'
  expect 2 pmu64 record --compression-level=99 true
  has err 'levels go up to 22'
}

run_tests "$@"
