#!/usr/bin/env bash
# A real recording of over 4 GiB, for a 32-bit monitor.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

test_a_file_above_4_gib() {
  need_sampling -e page-faults
  (($(df --output=avail -BG . | tail -n 1 | tr -d G) > 6)) || skip "$PWD has under 6 GiB free"
  # Eight samples of 1 KiB for each fault. Sharing a CPU keeps the workload from outrunning the disk.
  local events=page-faults,minor-faults written
  events+=,$events events+=,$events
  expect 0 taskset -c "$(first_cpu)" pmu64 record -e $events -c 1 --call-graph fp -- profile_workload deep 600000
  written=$(awk '$2 == "wrote" { print $3 }' err)
  (($(stat -c %s perf.data) > 1 << 32)) || fail "the file is too small: $(<err)"

  (ulimit -v 200000 && pmu64 script -F tid,ip) >ours
  equal "$(wc -l <ours)" "$written"
  (ulimit -v 200000 && pmu64 report) >table
  equal "$(awk '/^# Samples:/ { sum += $3 } END { print sum }' table)" "$written"
  has table '^ +9[0-9.]+% +9[0-9.]+% .* fault_below$|^ +100.00% .* fault_below$'
  perf script -G -F tid,ip >theirs
  same theirs ours
}

run_tests "$@"
