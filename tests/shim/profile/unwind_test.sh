#!/usr/bin/env bash
# record --call-graph dwarf and report on this x86-64 machine, for 32-bit and 64-bit programs.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/shim/profile/call_tree.sh
source "$here/call_tree.sh"

# In a thread and in main, each of which then takes a tenth of a second or more.
readonly rounds=200000
# Rings that hold a whole run, so that a busy machine loses nothing. Only root may lock that much.
ring=()
((EUID != 0)) || ring=(-m 16384)

# unwinds NAME COMPILER [FLAG]...
unwinds() {
  need_sampling
  build_call_tree "$@"
  # A signal's frame holds the CPU's whole state, which can pass 10 KiB.
  pmu64 record -q -z "${ring[@]}" -e cpu-clock:u --call-graph dwarf,24576 -- "./$1" $rounds
  pmu64 report --folded >folded
  has_whole_stacks folded "$1"
  has folded "^$1;_start;.*;main;outer;outer;outer;middle;in_library;tiny;leaf [0-9]+$"
}

test_a_64_bit_program_with_shared_libraries() { unwinds shared gcc; }
test_a_static_64_bit_program() { unwinds static gcc -static; }
test_debug_frame_alone() { unwinds debug clang-19 -g -fno-asynchronous-unwind-tables -fno-unwind-tables; }
test_no_tables_at_all() { unwinds bare gcc -fno-asynchronous-unwind-tables -fno-unwind-tables; }
test_no_tables_in_a_32_bit_program() { unwinds bare i686-linux-gnu-gcc -static -fno-asynchronous-unwind-tables -fno-unwind-tables; }
test_a_static_32_bit_program() { unwinds static i686-linux-gnu-gcc -static; }

test_a_32_bit_program_with_shared_libraries() {
  local libraries=/usr/i686-linux-gnu/lib
  unwinds shared i686-linux-gnu-gcc -Wl,--dynamic-linker=$libraries/ld-linux.so.2,-rpath,$libraries
}

test_a_recording_by_perf() {
  need_sampling
  build_call_tree tree gcc
  perf_record "${ring[@]}" -e cpu-clock:u --call-graph dwarf,24576 -- ./tree $rounds
  pmu64 report --folded >folded
  has_whole_stacks folded tree
}

test_perf_unwinds_our_recording() {
  need_sampling
  build_call_tree tree gcc
  pmu64 record -q -z -F 500 -e cpu-clock:u --call-graph dwarf -- ./tree $rounds
  perf script --no-inline -F ip,sym | awk -v RS= '{ print $2, $4, $6, $8, $10 }' >chains
  has chains '^leaf tiny in_library middle outer$'
}

test_kernel_frames_lead_to_user_frames() {
  need_sampling -e page-faults:k
  pmu64 record -q -e page-faults:k -c 1 --call-graph dwarf -- dd if=/dev/zero of=/dev/null bs=1M count=1 status=none
  pmu64 report --folded >folded
  has folded '^dd;.*;__libc_start_main[^;]*;.*read.*;entry_SYSCALL.*;ksys_read;.* [0-9]+$'
}

test_a_stack_that_stops_short_is_marked_and_counted() {
  need_sampling
  build_call_tree tree gcc
  pmu64 record -q -e cpu-clock:u --call-graph dwarf,1024 -- ./tree $rounds
  expect 0 pmu64 report --folded
  has out '^tree;\[truncated\];outer;.*;leaf [0-9]+$'
  local marked
  marked=$(awk '/;\[truncated\];/ { sum += $NF } END { print sum }' out)
  equal "$(awk '$2 == "truncated" { sum += $3 } END { print sum }' err)" "$marked"
  has err "truncated [0-9]+ of [0-9]+ stacks at the end of the stack's copy"
  expect 0 pmu64 script
  equal "$(grep -c ' \[truncated\]$' out)" "$marked"

  # Nothing says where its main() begins, and that never returns.
  build_call_tree bare gcc -fno-asynchronous-unwind-tables -fno-unwind-tables -s
  pmu64 record -q -e cpu-clock:u --call-graph dwarf -- ./bare $rounds
  expect 0 pmu64 report --folded
  has out '^bare;\[truncated\];'
  has err 'in code without unwind information'
}

run_tests "$@"
