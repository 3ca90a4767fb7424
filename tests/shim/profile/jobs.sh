#!/bin/sh
# Does a board engineer's jobs with pmu64, here or inside a guest, and leaves what judge_jobs.sh reads.
# usage: jobs.sh PROGRAM_FOLDER OUTPUT_FOLDER JOB...
set -e
programs=$1
cd "$2"
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
data=$scratch/perf.data

record() { pmu64 record -q -e cpu-clock:u -o "$data" "$@"; }
report() { pmu64 report -i "$data" "$@"; }
# The program says when it has come to a stop, and goes on when it is told to.
await_program() { cat "done"; }
release_program() { : >go; }
new_fifos() { rm -f "$@" && mkfifo "$@"; }

job_frames() {
  record -g -- "$programs/jobs" frames
  report --folded --no-inline 2>frames.err | sed -E 's/(;deep){250}/;deep250/g' >frames.txt
  record -g -- "$programs/jobs" turns
  report --folded --no-inline >turns.txt 2>turns.err
}

job_weights() {
  pmu64 record -q -e page-faults:u -F 2000 --call-graph fp -o "$data" -- "$programs/jobs" faults
  report --folded --no-inline >weights.txt 2>/dev/null
  pmu64 script -i "$data" -F period,sym -G >periods.txt
}

job_stripped() {
  record -g -- "$programs/stripped" builds
  report -q --no-children -s symbol >stripped.txt
  report --folded >stripped-stacks.txt
  record -- "$programs/embedded" builds
  report -q >embedded.txt
}

job_callers() {
  record -g --sample-cpu -- "$programs/jobs" callers
  report --folded >inlined.txt
  report -q --no-children -s symbol >self.txt
  report -q --no-children -s symbol --no-inline >no-inline.txt
  report -q --no-children -s srcline >lines.txt
  report -q --callers steady >callers.txt
  report -q --callees often >callees.txt
  report -q --no-children -s pid,tid >threads.txt
  report --folded -c helper >by-command.txt
  report --folded -S seldom >by-symbol.txt
  report --folded -d nothing.so >by-object.txt 2>&1
  pmu64 script -i "$data" -F comm,tid,time --ns >all.txt
  pmu64 script -i "$data" -F comm,tid,time --ns --tid "$(awk '/helper/ { print $2; exit }' all.txt)" >by-thread.txt
  pmu64 script -i "$data" -F comm,tid,time --ns -C 0-4095 \
    --time "$(awk 'NR == 10 || NR == 19 { print $3 }' all.txt | tr -d : | paste -sd,)" >by-time.txt
  for part in 1 2 3 4; do pmu64 script -i "$data" -F comm,tid,time --ns --time 25%/$part; done >by-quarters.txt
  pmu64 script -i "$data" -F ip,sym,dso --show-call-graph >inlined-script.txt
}

job_builds() {
  cp "$programs/jobs" "$scratch/app"
  record -g -- "$scratch/app" builds
  pmu64 record -q -e cpu-clock:u --call-graph dwarf -o "$scratch/dwarf.data" -- "$scratch/app" builds
  cp "$programs/slower" "$scratch/app"
  record -g -- "$scratch/app" builds
  rm "$scratch/app"
  pmu64 report -i "$data.old" --folded >kept.txt 2>kept.err
  pmu64 report -i "$data.old" -q --no-children -s srcline >kept-lines.txt 2>>kept.err
  pmu64 report -i "$scratch/dwarf.data" --folded >kept-dwarf.txt 2>>kept.err
  pmu64 diff "$data.old" "$data" --no-inline >diff.txt
  pmu64 diff "$data.old" "$data" --children >diff-children.txt
  pmu64 diff "$data.old" "$data" --flamegraph diff.html
}

job_waits() {
  record --off-cpu -- "$programs/jobs" waits
  report --folded -e offcpu-time >waits.txt
  # A thread that sleeps from before the recording until after it.
  new_fifos go "done"
  "$programs/jobs" phases &
  await_program
  until grep -q '^State:.S' /proc/$!/status; do sleep 0.02; done
  record --off-cpu -p $! -- sleep 0.1
  kill $!
  wait $! 2>/dev/null || true
  report --folded -e offcpu-time >asleep.txt
  pmu64 script -i "$data" -F event,period -G >asleep-time.txt
}

job_overwrite() {
  new_fifos go "done"
  pmu64 record -q -e cpu-clock:u -F 10000 -g --overwrite -m 4 -o "$data" -- "$programs/jobs" phases 2>/dev/null &
  await_program && release_program && await_program
  kill -USR2 $!
  until ls "$data".2* >/dev/null 2>&1 && ! ls "$data".2*.* >/dev/null 2>&1; do sleep 0.02; done
  release_program
  wait $!
  pmu64 script -i "$data".2* -F comm,sym >dumped.txt 2>/dev/null
  pmu64 script -i "$data" -F comm,sym >last.txt 2>/dev/null
}

job_control() {
  new_fifos go "done" commands answers
  tell() { echo "$1" >commands && head -n 1 answers | tr -d '\0' >>answers.txt; }
  pmu64 record -e cpu-clock:u -g -D -1 --control fifo:commands,answers -o "$data" -- "$programs/jobs" phases 2>control.err &
  await_program
  tell enable && release_program && await_program
  kill -USR2 $!
  tell disable && tell dance && release_program
  wait $!
  report --folded --no-inline >control.txt
  record -D 60000 -- "$programs/jobs" builds
  pmu64 script -i "$data" >delayed.txt
  pmu64 record -e page-faults -c 1 --max-size 100K -o "$data" -- \
    sh -c "while :; do $programs/jobs faults; done" 2>max-size.err
  pmu64 script -i "$data" -F tid | wc -l >max-size.txt
}

job_orphan() {
  new_fifos go "done" commands answers
  "$programs/jobs" orphan &
  await_program
  record -g -p $! --control fifo:commands,answers &
  echo ping >commands && head -n 1 answers >/dev/null
  release_program
  wait
  report --folded >orphan.txt
}

for job; do "job_$job"; done
rm -f go "done" commands answers
