# shellcheck shell=bash
# Sourced after harness.sh: builds the programs of jobs.sh, and judges what each job left.

# build_jobs TRIPLET: into the folder programs. As Debian builds C: optimised, without frame pointers.
build_jobs() {
  local compile=("$1-gcc" -O2 -fomit-frame-pointer -pthread -static "${here:?}/programs/jobs.c")
  need "$1-gcc"
  mkdir programs
  "${compile[@]}" -g -o programs/jobs
  "${compile[@]}" -g -DCHANGED_MS=90 -o programs/slower
  "$1-strip" programs/jobs -o programs/stripped
  "$1-objcopy" --only-keep-debug programs/jobs names
  "$1-strip" -g names
  xz -0 names
  "$1-objcopy" --add-section .gnu_debugdata=names.xz programs/stripped programs/embedded
}

# weight FILE PATTERN: of the folded stacks that match.
weight() { grep -E -- "$2" "$1" | awk '{ sum += $NF } END { printf "%.0f", sum }' || true; }
hot_line() { grep -n 'the hot line' "$here/programs/jobs.c" | cut -d: -f1; }

# mostly FILE WHOLE_PATTERN ALL_PATTERN: and each of the others is marked as truncated. How many those
# are depends on how soon the recorder gets a CPU.
mostly() {
  local whole all
  whole=$(weight "$1" "$2") all=$(weight "$1" "$3")
  ((3 * whole > all)) || fail "only $whole of $all stacks are '$2': $(cut -c-200 "$1")"
  equal "$(grep -E -- "$3" "$1" | grep -Ev -- "$2|^[^;]*;\[truncated\];" || true)" ''
}

judge_frames() {
  mostly frames.txt '^jobs;_start;.*;main;roomy;early [0-9]' ';early [0-9]'
  mostly frames.txt '^jobs;_start;.*;main;vast;late [0-9]' ';late [0-9]'
  mostly frames.txt '^jobs;_start;.*;main(;deep250){6};steady [0-9]' ';steady [0-9]'
  has turns.txt 'vast;for_left [0-9]'
  lacks turns.txt ';left;vast;for_right|;right;vast;for_left'
  has turns.err 'truncated [0-9]+ of [0-9]+ stacks'
}

judge_weights() {
  local name
  for name in few_faults many_faults; do
    equal "$(weight weights.txt ";$name [0-9]")" "$(awk -v name=$name '$2 == name { sum += $1 } END { print sum }' periods.txt)"
  done
}

judge_stripped() {
  local name start starts=()
  for name in steady changed; do
    start=$(nm programs/jobs | awk -v name=$name '$3 == name { print $1 }')
    starts+=("$(printf 'stripped+0x%x' $(((16#$start & ~1) - $(readelf -lW programs/jobs | awk '$1 == "LOAD" { print $3; exit }'))))")
  done
  equal "$(awk 'NR <= 2 { print $3 }' stripped.txt | xargs)" "${starts[*]}"
  mostly stripped-stacks.txt "^stripped(;stripped\+0x[0-9a-f]+){4,};${starts[0]/+/\\+} " "${starts[0]/+/\\+} "
  equal "$(awk 'NR <= 2 { print $NF }' embedded.txt | xargs)" 'steady changed'
}

judge_callers() {
  has inlined.txt '^jobs;_start;.*;main;often;steady;work;step [0-9]+$'
  equal "$(awk 'NR == 1 { print $3, $4 }' self.txt)" 'step (inlined)'
  equal "$(awk 'NR == 1 { print $3, $4 }' no-inline.txt)" 'steady '
  equal "$(awk 'NR == 1 { print $2 }' lines.txt)" "jobs.c:$(hot_line)"
  equal "$(grep -Eo -- '%--[a-z]+$' callers.txt | xargs)" '%--often %--seldom'
  has callees.txt '%--steady$'
  has callees.txt 'step \(inlined\)$'
  has threads.txt '% +[0-9]+:jobs +[0-9]+:helper$'
  equal "$(cut -d';' -f1 by-command.txt | sort -u)" helper
  equal "$(grep -c ';seldom' by-symbol.txt)" "$(wc -l <by-symbol.txt)"
  equal "$(weight by-symbol.txt .)" "$(weight inlined.txt ';seldom')"
  has by-object.txt 'no sample passes the filters'
  grep helper all.txt >wanted && same wanted by-thread.txt
  sed -n 10,19p all.txt >wanted && same wanted by-time.txt
  same all.txt by-quarters.txt
  has inlined-script.txt '[0-9a-f] step \(inlined\)$'
}

judge_builds() {
  has kept.txt '^app;_start;.*;main;steady;work;step [0-9]+$'
  has kept-dwarf.txt '^app;_start;.*;main;steady;work;step [0-9]+$'
  equal "$(awk 'NR == 1 { print $2 }' kept-lines.txt)" "jobs.c:$(hot_line)"
  lacks kept.err 'unknown'
  has diff.txt '^ +[0-9.]+% +\+[1-9][0-9]\.[0-9]+%  changed$'
  has diff.txt '^ +[0-9.]+% +-[1-9][0-9]\.[0-9]+%  steady$'
  has diff.txt '^# Event count .* after \(\+[0-9.]+%\)$'
  has diff-children.txt '^ +(100|9[0-9])\.[0-9]+% +[-+][0-9]\.[0-9]+%  main$'
  has diff.html changed
}

judge_waits() {
  (($(weight waits.txt '^jobs;_start;.*;main;roomy;nap;') >= 590000000)) || fail "the long wait is short: $(<waits.txt)"
  (($(weight waits.txt ';main;naps;') >= 5000000)) || fail "the naps are short: $(<waits.txt)"
  has asleep.txt '^jobs;_start;.*;main;await_script;'
  has asleep-time.txt '^ *[0-9]{9,} +offcpu-time'
}

judge_overwrite() {
  has dumped.txt '^ +jobs  changed$'
  has last.txt '^ +jobs  late$'
  lacks last.txt ' early$'
}

judge_control() {
  equal "$(xargs <answers.txt)" 'ack ack ack'
  has control.txt '^jobs;_start;.*;main;changed [0-9]+$'
  lacks control.txt ';(early|late) '
  has control.err 'nothing to dump without --overwrite; the recording goes on'
  has control.err "'dance' is not enable, disable, snapshot, stop or ping"
  equal "$(<delayed.txt)" ''
  has max-size.err 'has reached --max-size'
  (($(<max-size.txt) > 1000)) || fail "the recording stopped at $(<max-size.txt) samples"
}

judge_orphan() { has orphan.txt '^jobs;.*;outlive_main;late;work;step [0-9]+$'; }
