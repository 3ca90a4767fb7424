#!/usr/bin/env bash
# The jobs of jobs.sh on this x86-64 machine, with i386 programs. guest_test.sh does them on ARM32.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/shim/profile/judge_jobs.sh
source "$here/judge_jobs.sh"

does() {
  need_sampling
  build_jobs i686-linux-gnu
  "$here/jobs.sh" "$PWD/programs" . "$1"
  "judge_$1"
}

test_large_frames_and_deep_stacks_are_whole_or_marked() { does frames; }
test_stacks_are_weighed_by_period() { does weights; }
test_stripped_programs_have_a_row_for_each_function() { does stripped; }
test_inlined_frames_lines_callers_and_filters() { does callers; }
test_names_outlive_a_rebuild_and_diff_shows_the_change() { does builds; }
test_time_off_the_cpu() { need_sampling -e cs:k && does waits; }
test_an_overwriting_recorder_dumps_and_keeps_names() { does overwrite; }
test_control_delay_and_size_limit() { does control; }
test_a_process_whose_main_thread_has_left() { does orphan; }

test_an_ordinary_user_sees_long_waits() {
  need_sampling
  (($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip "perf_event_paranoid is above 2"
  build_jobs i686-linux-gnu
  chmod 777 .
  expect 0 as_ordinary_user pmu64 record --off-cpu -- programs/jobs waits
  expect 0 as_ordinary_user pmu64 report --folded -e offcpu-time
  (($(weight out ';main;roomy;nap;') >= 590000000)) || fail "the long wait is missing: $(<out)"
}

test_perf_reads_unwound_stacks_and_parts_of_the_time() {
  need_sampling
  build_jobs i686-linux-gnu
  pmu64 record -q -g --off-cpu -e cpu-clock:u -- programs/jobs callers
  perf script --no-inline -F ip,sym | awk -v RS= '{ print $2, $4, $6 }' >chains
  has chains '^steady often main$'
  perf script -G --ns -F tid,time --time 10%/2 | columns >theirs
  pmu64 script --ns -F tid,time --time 10%/2 | columns >ours
  same theirs ours
}

test_two_builds_in_one_recording_keep_their_own_names() {
  need_sampling
  build_jobs i686-linux-gnu
  i686-linux-gnu-gcc -O2 -static -pthread -Dsteady=renamed -Wl,--build-id=none "$here/programs/jobs.c" -o other
  ln programs/jobs app
  # shellcheck disable=SC2016
  pmu64 record -q -g -e cpu-clock:u -- sh -c './app builds
    until pmu64 script -F comm 2>/dev/null | grep -q app; do sleep 0.1; done; ln -f other app; ./app builds'
  rm app
  expect 0 pmu64 report --folded -c app
  has out ';main;steady;work;step [0-9]+$'
  has out ';main;renamed [0-9]+$'
}

test_a_program_that_is_written_over_does_not_end_the_recording() {
  need_sampling
  build_jobs i686-linux-gnu
  cp programs/jobs app
  expect 0 pmu64 record -g -e cpu-clock:u -- sh -c './app builds
    until pmu64 script -F comm 2>/dev/null | grep -q app; do sleep 0.1; done; : >app'
  has err 'app was written over during the recording'
  expect 0 pmu64 report
  has err 'app is not an ELF file; its symbols are \[unknown\]'
}

test_damaged_names_are_not_used() {
  need_sampling
  build_jobs i686-linux-gnu
  head -c 1000 names.xz >cut.xz
  i686-linux-gnu-objcopy --add-section .gnu_debugdata=cut.xz programs/stripped damaged
  pmu64 record -q -e cpu-clock:u -- ./damaged builds
  expect 0 pmu64 report
  has err 'the .gnu_debugdata of .*/damaged is not whole xz data'
  has out ' damaged\+0x[0-9a-f]+$'

  pmu64 record -q -e cpu-clock:u -- programs/jobs builds
  sed -i 's/\x28\xb5\x2f\xfd/nope/g' perf.data
  expect 0 pmu64 report --no-inline
  has err 'the names that the recording keeps for .*/jobs cannot be read'
  has out ' steady$'
}

test_wrong_options_are_named() {
  cp "$here/samples/1.0-arm-on-arm64.data" perf.data
  local range
  for range in 5,4 1.2.3 10%/11 10%/0 20%-10% soon%; do
    expect 2 pmu64 script --time "$range"
    has err "'$range' is not a range of time"
  done
  expect 2 pmu64 report -g sideways
  expect 2 pmu64 record --max-size 5X true
  has err "'5X' is not a size"
  expect 2 pmu64 record -D -1 true
  has err 'needs --control'
  expect 2 pmu64 record --control pipe:x true
  has err 'is not fifo:'
  expect 2 pmu64 record --overwrite -o /dev/null true
  expect 1 pmu64 diff missing.data perf.data
  has err 'missing.data: '
  expect 2 pmu64 diff perf.data perf.data --flamegraph perf.data
}

run_tests "$@"
