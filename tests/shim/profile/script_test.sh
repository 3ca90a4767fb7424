#!/usr/bin/env bash
# pmu64 script against perf script, on perf's own recordings and on kept ones.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

test_several_events() {
  need_sampling
  perf_record -e cpu-clock,page-faults,task-clock -d --sample-cpu -- profile_workload family 30
  agree perf.data
  agree perf.data tid,cpu,misc,time,addr,ip
  agree perf.data pid,event,addr,ip,dso
}

test_events_with_different_fields() {
  need_sampling
  perf_record -e cpu-clock/period=200000,name=tick/,page-faults/period=3,call-graph=fp/ \
    -- profile_workload family 30
  agree perf.data
  has ours ' tick:'
}

test_a_group_with_callchains() {
  need_sampling
  perf_record -e '{cpu-clock,page-faults}' -g -- sh -c 'profile_workload family 30; true'
  agree perf.data
  agree_on_frames perf.data
}

test_a_group_that_its_leader_reads() {
  need_sampling
  perf_record -e '{cpu-clock,page-faults}:S' -- profile_workload faults 20000 >/dev/null
  agree perf.data
  has ours page-faults
}

test_all_cpus() {
  need_sampling -a
  perf_record -a -g -e cpu-clock -- profile_workload family 30
  agree_on_all_cpus perf.data comm,pid,tid,cpu,time,period,event,ip
}

test_stack_dumps_and_other_records() {
  need_sampling
  perf_record -e cpu-clock -F 500 --call-graph dwarf --switch-events -W \
    -- profile_workload family 30
  agree perf.data comm,tid,time,weight,ip,dso
}

test_overwritten_rings() {
  need_sampling
  perf_record -e cpu-clock --overwrite -- profile_workload family 30
  agree perf.data
}

test_a_pipe() {
  need_sampling
  perf_record -e cpu-clock,page-faults -o - -- profile_workload family 30 >piped
  agree piped
}

test_compressed_recordings() {
  need_sampling
  perf_record -z -e page-faults -c 1 -g -m 1024 -- profile_workload faults 5000 >/dev/null
  agree perf.data
  perf_record -z -o - -- profile_workload spin 10 >piped
  agree piped
}

test_what_is_not_supported_is_named() {
  need_sampling
  perf_record --threads -o folder -- profile_workload spin 10
  expect 1 pmu64 script -i folder
  has err 'perf record --threads'
  perf stat record -e page-faults -o counts true 2>/dev/null
  expect 0 pmu64 script -i counts
  has err 'perf stat record are not supported'
}

# Each .txt is what perf script printed for the recording beside it.
test_kept_recordings() {
  local file
  for file in "$here"/samples/*.data; do
    pmu64 script -i "$file" --ns -F comm,pid,tid,time,period,event,ip,dso >ours
    same "${file%.data}.txt" ours
  done
}

# These keep their names, and one its unwind rules. Their programs are nowhere to be had.
test_kept_recordings_have_their_stacks() {
  local file
  for file in "$here"/samples/*.folded; do
    pmu64 report -i "${file%.folded}.data" --folded -e cpu-clock >ours
    same "$file" ours
  done
}

test_default_fields_give_one_line_a_sample() {
  expect 0 pmu64 script -i "$here/samples/1.0-arm-on-arm64.data"
  equal "$(wc -l <out)" "$(wc -l <"$here/samples/1.0-arm-on-arm64.txt")"
  has out ' (ffff[0-9a-f]{12}) \(\[kernel.kallsyms\]\) \1 ffff'
  expect 0 pmu64 script -i "$here/samples/1.0-s390-on-s390x.data" --header -F -comm,+pid
  has out '^# byte order : big-endian'
  has out '^# arch : s390x'
  has out '^ *[0-9]+/[0-9]+ '
}

test_a_cut_off_file_gives_the_samples_it_has() {
  local file=$here/samples/1.0-s390-on-s390x.data size
  size=$(($(stat -c %s "$file") * 2 / 3))
  head -c $size "$file" >perf.data
  expect 1 pmu64 script --ns -F tid,time,ip
  has err "perf.data: is cut off at byte $size"
  pmu64 script -i "$file" --ns -F tid,time,ip | sed -n "1,$(wc -l <out)p" >first
  same out first
}

test_wrong_input_is_named() {
  local file=$here/samples/1.0-arm-on-arm64.data
  expect 1 pmu64 script
  has err 'perf.data: cannot open: No such file'
  expect 1 pmu64 script -i "$here/harness.sh"
  has err 'is not a perf.data file'
  expect 1 pmu64 script -i - < <(cat "$file")
  has err 'cannot be read from a pipe'
  expect 2 pmu64 script -i "$file" -F ip,insn
  has err "the field 'insn' is not supported"
  expect 2 pmu64 script -i "$file" -F brstack
  has err "do not have the field 'brstack'; record with -b"
  expect 1 sh -c "pmu64 script -i - >/dev/full" <"$file"
  has err 'No space left on device'
}

run_tests "$@"
