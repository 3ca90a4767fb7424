#!/usr/bin/env bash
# pmu64 trace on Arm's example captures, against OpenCSD's trc_pkt_lister.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

by_source() { sort -s -k1,1; }

# Writes a line for each range: source, ISA, first address, last address, count, whether it branched.
list_ranges() {
  local id start end count size isa executed kind
  trc_pkt_lister -ss_dir "$1" -decode_only -logstdout >listing
  sed -En 's/.*ID:(\w+);.*range=(\w+):\[(\w+)\] num_i\((\w+)\) last_sz\((.)\) \(ISA=(...)\) (.) (\S+).*/\1 \2 \3 \4 \5 \6 \7 \8/p' listing |
    while read -r id start end count size isa executed kind; do
      printf '0x%s %s %s 0x%x %s %s\n' "$id" "$isa" "$start" $((end - size)) "$count" "$executed$kind"
    done | by_source >ranges
}

# check_capture NAME 'SOURCE ISA INSTRUCTIONS...'
check_capture() {
  [[ ${PMU64_CORESIGHT_DIR-} ]] ||
    skip "PMU64_CORESIGHT_DIR is not set to the example_captures of github.com/ARM-software/CSAL"
  need trc_pkt_lister
  local folder=$PMU64_CORESIGHT_DIR/$1
  expect 0 pmu64 trace "$folder" --period 1
  lacks err 'samples left out'
  by_source <out >all
  equal "$(cut -d' ' -f1,2 all | uniq -c | awk '{ print $2, $3, $1 }' | xargs)" "$2"

  list_ranges "$folder"
  awk 'NR == FNR { sample[NR] = $0; address[NR] = $3; next }
    { print sample[used + 1], address[used + $5]; used += $5 }' all ranges >ends
  cut -d' ' -f1-4 ranges >listed_ends
  same listed_ends ends

  expect 0 pmu64 trace "$folder" --period 7
  by_source <out >seventh
  awk '++seen[$1] % 7 == 0' all >every_seventh
  same every_seventh seventh

  expect 0 pmu64 trace "$folder" --branches
  awk '$5 != "exception" { print $1, $2, $3 }' out | by_source >branches
  awk '$6 ~ /^Ei?BR$/ { print $1, $2, $4 }' ranges >listed_branches
  same listed_branches branches
  equal "$(grep -c exception out || true)" "$(grep -c 'ELEM_EXCEPTION(' listing || true)"
}

test_tc2() { check_capture TC2 '0x10 T32 7205 0x11 T32 7471 0x12 T32 1947 0x13 T32 9548'; }
test_snowball() { check_capture Snowball '0x10 A32 3968 0x11 A32 3577'; }
test_juno() { check_capture Juno '0x10 A64 63472 0x11 A64 114 0x12 A64 640 0x13 A64 752'; }

run_tests "$@"
