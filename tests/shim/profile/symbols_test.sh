#!/usr/bin/env bash
# The names that script and report give, judged by perf and binutils, and what they refuse to trust.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

build_names() { g++ -O1 -g -fno-omit-frame-pointer "$here/programs/names.cpp" -o names "$@"; }

# A small program that faults once in main, so that each test is sure of a sample there. The
# recording keeps no names, so they must come from the files.
record_program() {
  need_sampling
  echo 'static char page[1 << 16]; int main(void) { return ((volatile char*)page)[40000] = 0; }' >program.c
  gcc -O1 -g program.c -o program "$@"
  pmu64 record -q --no-buildid -e page-faults:u -c 1 -- ./program
}

names_main() {
  expect 0 pmu64 script -F ip,sym,dso "$@"
  has out ' main \(.*/program\)$'
}

# refuses MESSAGE [OPTION]...
refuses() {
  expect 0 pmu64 script -F ip,sym,srcline,dso "${@:2}"
  has err "program $1.*; its symbols are \[unknown\]"
  equal "$(grep '/program)' out | awk '{ print $2 }' | sort -u)" '[unknown]'
}

# perf 6.1 may give the PLT to the symbol before it or to a neighbouring entry, so it is judged apart.
test_a_cpp_program_and_the_kernel_are_named_as_by_perf() {
  need_sampling -a
  build_names
  pmu64 record -q -g -- ./names 5
  # Later builds of perf demangle with parameters and result types.
  local names=()
  if is_later_perf; then names=(--no-demangle); fi
  perf script "${names[@]}" -G --ns -F time,ip,sym,symoff,dso >theirs
  # A function without a symbol is named by its file and start, where perf has no name at all.
  pmu64 script "${names[@]}" --ns -F time,ip,sym,symoff,dso |
    sed -E 's/ [^ ]+(\+0x[0-9a-f]+){2} \(/ [unknown] (/' >ours
  for file in theirs ours; do
    awk 'NR == FNR { if (/@plt/) plt[$2]; next } !($2 in plt) && !/ _init\+/' ours $file | sort >$file.kept
  done
  same theirs.kept ours.kept
  pmu64 script -F ip,sym,symoff,dso >ours
  has ours ' shop::Stock<int>::operator\(\)\+0x'
  has ours '/libc\.so'
  has ours '/libstdc\+\+\.so'
  has ours '\[kernel.kallsyms\]'
}

test_kernel_callchains_are_named_as_by_perf() {
  need_sampling -a
  pmu64 record -q -g -e page-faults:k -c 1 -- true
  perf script --no-inline -F ip,sym,symoff,dso | grep -F kernel.kallsyms >theirs
  pmu64 script --show-call-graph -F ip,sym,symoff,dso | grep -F kernel.kallsyms >ours
  same theirs ours
}

test_plt_entries_and_source_lines_are_those_of_binutils() {
  need_sampling
  build_names -no-pie
  local address
  address=$(objdump -d names | awk '/<_Znwm@plt>:/ { print $1 }')
  pmu64 record -q -e "mem:0x$address:x:u" -c 1000 -- ./names 1
  equal "$(pmu64 script -F sym | sort -u)" ' operator new@plt'

  pmu64 record -q -e cpu-clock:u -- ./names 3
  pmu64 script -F ip,srcline,dso | awk '/\/names\)/ && $3 ~ /:/ { print $1, $3 }' | sort -u >ours
  cut -d' ' -f1 ours | addr2line -se names | cut -d' ' -f1 | paste -d' ' <(cut -d' ' -f1 ours) - >theirs
  same theirs ours
}

test_rust_names_are_demangled() {
  need_sampling
  build_names
  pmu64 record -q -e cpu-clock:u -- ./names
  pmu64 script -F sym >out
  has out '^ shop::stock::count$'
  has out '^ shop::stock::weigh$'
  pmu64 script -F sym --no-demangle >out
  has out '^ _RNvNtCs1234_4shop5stock5weigh$'
}

test_build_ids_are_stored_as_perf_reads_them() {
  record_program
  perf buildid-list >listed
  has listed "^$(readelf -n program | awk '/Build ID/ { print $3 }') $PWD/program$"
}

test_a_missing_cut_or_wrong_file_is_named_and_not_trusted() {
  record_program
  names_main
  mv program kept
  refuses 'cannot be read: No such file'
  head -c 5000 kept >program && refuses 'is cut short'
  head -c -1 kept >program && refuses 'is cut short'
  echo text >program && refuses 'is not an ELF file'
  : >program && refuses 'is not an ELF file'
  gcc -O0 program.c -o program && refuses 'is not the build that was recorded'
  rm program && mkfifo program && refuses 'is not a regular file'
}

test_a_file_without_a_build_id_is_known_by_its_code() {
  record_program -Wl,--build-id=none
  strip -g program && names_main
  gcc -O0 program.c -o program -Wl,--build-id=none
  refuses 'is not the build that was recorded \(its code differs'
}

test_two_builds_at_one_path_are_told_apart() {
  record_program
  mv program first
  rm perf.data
  gcc -O0 program.c -o second
  # The first stays at the path until the recorder has seen it.
  ln first program
  # shellcheck disable=SC2016
  pmu64 record -q --no-buildid -e page-faults:u -c 1 -- sh -c './program; until pmu64 script -F comm 2>/dev/null | grep -q program; do sleep 0.1; done
    ln -f second program; ./program'
  expect 0 pmu64 script -F comm,sym,dso
  equal "$(grep -c '^ *program  main ' out)" 1
  has err 'program is not the build that was recorded'
}

test_a_damaged_file_never_crashes() {
  record_program
  pmu64 record -q --no-buildid -e page-faults:u -c 1 --call-graph dwarf -- ./program
  cp program kept
  # The symfs holds the program alone, since reading libc's debug file would take most of the time.
  names_main --symfs .
  local size round
  size=$(stat -c %s kept)
  RANDOM=1
  for ((round = 0; round < 60; ++round)); do
    cp kept program
    for _ in {1..12}; do
      printf '\xff\xff' | dd of=program bs=1 seek=$((round % 2 ? RANDOM % size : size - RANDOM % 5000 - 2)) conv=notrunc status=none
    done
    expect 0 pmu64 script -F ip,sym,srcline --show-call-graph --symfs .
  done
}

test_separate_debug_files_and_symfs() {
  record_program
  local id
  id=$(readelf -n program | awk '/Build ID/ { print $3 }')
  objcopy --only-keep-debug program program.debug
  strip program
  mkdir -p "root$PWD" "root/usr/lib/debug/.build-id/${id:0:2}" flat
  cp program "root$PWD/"
  cp program.debug "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
  names_main --symfs root

  objcopy --add-gnu-debuglink=program.debug program
  names_main
  expect 0 pmu64 script -F ip,srcline
  has out ' program.c:1$'
  cp program program.debug flat/
  names_main --symfs flat

  gcc -O0 -g program.c -o program.debug
  expect 0 pmu64 script -F ip,sym
  has err 'the debug file .*/program.debug is of another build'
  lacks out ' main$'
  expect 2 pmu64 script -F ip,sym --symfs nowhere
  has err "'nowhere' is not a folder"
}

test_the_vdso_of_either_word_size() {
  need_sampling
  need i686-linux-gnu-gcc
  echo '#include <time.h>
    int main(void) { for (int call = 0; call < 10000000; ++call) time(0); }' >clock.c
  gcc clock.c -o wide
  i686-linux-gnu-gcc -static clock.c -o narrow
  pmu64 record -q -e cpu-clock:u -- sh -c './wide; ./narrow'
  # As if on another machine, whose kernel is of no help.
  sed -i 's/\[kernel.kallsyms\]/[kernel.kallsymz]/g' perf.data
  sed -i "s/$(uname -r)/$(uname -r | tr 0-9 1-90)/" perf.data
  pmu64 script -F comm,sym,dso >out
  has out '^ *wide  (__vdso_)?time \(\[vdso\]\)'
  has out '^ *narrow  __(vdso|kernel)_[a-z_0-9]+ \(\[vdso\]\)'
}

test_generated_code_is_named_by_its_map() {
  need_sampling
  gcc "$here/programs/generated_code.c" -o jit
  local pid range
  pmu64 record -q -e cpu-clock:u -- ./jit >line
  read -r pid range <line
  mkdir -p root/tmp
  expect 0 pmu64 report --symfs root
  has err "root/tmp/perf-$pid.map cannot be read"
  : >"root/tmp/perf-$pid.map"
  expect 0 pmu64 report --symfs root
  has err "root/tmp/perf-$pid.map lists no code"
  printf '\xef\xbb\xbf%s stale\r\n0x%s  Loop <b>&"; [u8; 4]\r\nnonsense' "$range" "$range" >"root/tmp/perf-$pid.map"
  expect 0 pmu64 report --symfs root
  has out "perf-$pid.map +\[\.\] Loop <b>&\"; \[u8; 4\]$"
  has err 'left out 1 line that could not be read, the first being line 3'
  expect 0 pmu64 report --symfs root --folded
  has out '^jit;Loop <b>&": \[u8: 4\] [0-9]+$'
}

test_kallsyms_from_another_machine() {
  local file=$here/samples/1.0-arm-on-arm64.data address start
  expect 0 pmu64 script -i "$file" -F ip,sym
  has err "not known to be of the kernel that runs here; the kernel's symbols are \[unknown\]"
  address=$(awk '/^ ffff/ { print $1; exit }' out)
  need perf
  start=$(perf script -i "$file" --show-mmap-events -F pid | grep -Po '(?<=\[)0x\w+(?=.*kallsyms)')
  # The same kernel after another boot, which put it elsewhere.
  printf '%x T _stext\n%x T _text\n%x t sampled\n%x t next\n' $((start + 4096)) $((start + 4096)) \
    $((16#$address + 4096 - 8)) $((16#$address + 4096 + 4)) >kallsyms
  expect 0 pmu64 script -i "$file" -F ip,symoff --kallsyms kallsyms
  has out "^ $address sampled\+0x8$"

  sed -i 's/^[0-9a-f]*/0000000000000000/' kallsyms
  expect 2 pmu64 report -i "$file" --kallsyms kallsyms
  has err 'kallsyms shows no addresses'
  : >kallsyms
  expect 2 pmu64 report -i "$file" --kallsyms kallsyms
  has err 'kallsyms is empty'
  expect 2 pmu64 report -i "$file" --kallsyms missing
  has err 'missing cannot be read'
}

run_tests "$@"
