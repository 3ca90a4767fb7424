#!/usr/bin/env bash
# pmu64 trace on a small snapshot that is assembled here.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

bytes() { printf '%b' "$(printf '\\x%s' "$@")"; }

# One ETMv4 source runs a loop of A64 code twice, and later one of T32 code once.
make_snapshot() {
  bytes 1f 20 03 d5 1f 20 03 d5 fe ff ff 17 >a64.bin   # nop; nop; b .-8
  bytes 00 bf af f3 00 80 00 bf fa e7 00 bf >t32.bin   # nop; nop.w; nop; b .-8; nop
  {
    bytes 00 00 00 00 00 00 00 00 00 00 00 80 01 00    # synchronize; trace info
    bytes 04 85 00 08 00 00 c0 ff ff ff 31 f7 f7       # trace on; address and context; two atoms
    bytes 04 86 00 80 00 c0 00 00 00 00 20 f7          # the same for AArch32; one atom
  } >trace.bin
  printf '%s\n' '[snapshot]' version=1.0 '[device_list]' device0=core.ini device1=etm.ini \
    '[trace]' metadata=trace.ini >snapshot.ini
  printf '%s\n' '[device]' name=cpu_0 class=core type=Cortex-A53 \
    '[dump1]' file=a64.bin address=0xffffffc000001000 \
    '[dump2]' file=t32.bin address=0xc0008000 >core.ini
  printf '%s\n' '[device]' name=ETM_0 class=trace_source type=ETM4 '[regs]' \
    'TRCCONFIGR(0x004)=0x1' 'TRCTRACEIDR(id:0x010)=0x10' TRCIDR0=0x28000EA1 TRCIDR1=0x4100F400 \
    TRCIDR2=0x488 >etm.ini
  printf '%s\n' '[trace_buffers]' buffers=buffer0 '[buffer0]' name=ETB_0 file=trace.bin \
    format=source_data '[source_buffers]' ETM_0=ETB_0 '[core_trace_sources]' cpu_0=ETM_0 >trace.ini
  printf '0x10 A64 0xffffffc00000100%s\n' 0 4 8 0 4 8 >wanted
  printf '0x10 T32 0xc000800%s\n' 0 2 6 8 >>wanted
}

test_samples_and_branches() {
  make_snapshot
  expect 0 pmu64 trace . --period 1
  same wanted out
  expect 0 pmu64 trace . --period 4
  equal "$(xargs <out)" '0x10 A64 0xffffffc000001000 0x10 T32 0xc0008002'
  expect 0 pmu64 trace . --branches
  printf '%s\n' '0x10 A64 0xffffffc000001008 0xffffffc000001000 jump' \
    '0x10 A64 0xffffffc000001008 ? jump' '0x10 T32 0xc0008008 ? jump' >wanted
  same wanted out
}

test_an_ete_source() {
  make_snapshot
  sed -i 's/ETM4/ETE/; s/0x4100F400/0x4100FFF0/; $a TRCDEVARCH=0x47705A13' etm.ini
  expect 0 pmu64 trace .
  same wanted out
}

# frames_of FILE: its bytes as source 0x10 in CoreSight frames, each of 14 bytes after a sync word.
frames_of() {
  local line at low_bits frame
  od -An -v -tu1 -w14 "$1" | while read -ra line; do
    frame=(ff ff ff 7f 21) low_bits=0
    for ((at = 0; at < 14; ++at)); do
      # The low bit of every second byte moves to the frame's last.
      ((at % 2 == 0)) || low_bits=$((low_bits | (line[at] & 1) << (at + 1) / 2))
      frame+=("$(printf %02x $((at % 2 ? line[at] & 254 : line[at])))")
    done
    bytes "${frame[@]}" "$(printf %02x $low_bits)"
  done
}

test_the_footers_of_a_dstream_capture_are_no_trace() {
  make_snapshot
  local block
  for _ in {1..28}; do cat trace.bin; done >long.bin
  for _ in {1..28}; do cat wanted; done >all
  frames_of long.bin | split -b 504 - block.
  for block in block.*; do
    cat "$block"
    (($(stat -c %s "$block") < 504)) || bytes 21 f7 21 f7 00 07 00 07
  done >trace.bin
  sed -i s/source_data/dstream_coresight/ trace.ini
  expect 0 pmu64 trace .
  same all out
}

test_missing_code_is_reported() {
  make_snapshot
  sed -i '/dump2/,$d' core.ini
  expect 0 pmu64 trace .
  lacks out T32
  has err 'source 0x10: .* no dump holds their code: 1, the first at 0xc0008000'
}

test_files_as_people_save_them() {
  local edit
  for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/^/\t/' 's/=/ = /; s/$/  /' 's/=\(.*\)/="\1"/' \
    '/=/s/$/ ; why/' '/=/s/$/  # why/' 's/^[^=]*/\U&/' '/^\(type\|name\|format\)/s/.*/\U&/' \
    '1i # A title'; do
    make_snapshot
    sed -i "$edit" ./*.ini
    pmu64 trace . >out || fail "after sed '$edit'"
    same wanted out
  done
  make_snapshot
  sed -zi 's/\n/\r/g' ./*.ini
  expect 0 pmu64 trace .
  same wanted out
}

# refused FILE SED_SCRIPT MESSAGE
refused() {
  make_snapshot
  sed -i "$2" "$1"
  expect 1 pmu64 trace .
  has err "$3"
}

test_faults_in_the_files_are_named() {
  refused snapshot.ini d 'snapshot.ini: is empty'
  refused snapshot.ini 's/=1.0/=2.0/' 'is of version 2.0'
  refused snapshot.ini 's/=trace.ini/=/' "gives 'metadata' no value"
  refused snapshot.ini 's/./&\x00/g' 'UTF-16'
  refused core.ini 's/dump2/dump1/' "gives 'file' as both 'a64.bin' and 't32.bin'"
  refused core.ini 's/0xc0008000/c0008000/' "gives 'address' as 'c0008000'"
  refused core.ini "\$a length=13" 'reaches past the 12 bytes of t32.bin'
  refused core.ini 's/t32.bin/gone.bin/' 'cannot read ./gone.bin'
  refused etm.ini 's/=0x10$/=00000010/' 'without leading zeros'
  refused etm.ini /TRCIDR0/d "etm.ini: \[regs\] has no 'TRCIDR0'"
  refused etm.ini s/ETM4/ETM9/ "'etm9' is not supported"
  refused etm.ini 's/^class=/class /' 'line 3 is neither'
  refused trace.ini s/source_data/raw/ "unknown format 'raw'"
  refused trace.ini s/cpu_0/cpu_9/ "no device is named 'cpu_9'"
  refused trace.ini '/^ETM_0/a ETM_1=ETB_0' 'source ETM_1 is left out'
  same wanted out
}

test_decoding_goes_on_after_invalid_trace() {
  make_snapshot
  { cat trace.bin && bytes 00 07 && cat trace.bin; } >twice
  mv twice trace.bin
  expect 1 pmu64 trace .
  has err 'buffer ETB_0: invalid trace in 1 place'
  cat wanted wanted >both
  same both out
}

# An address packet and then a Mispredict packet crash OpenCSD 1.3.
test_decoding_goes_on_after_a_crash_of_the_decoder() {
  make_snapshot
  { cat trace.bin && bytes 90 30 && head -c 2000 /dev/zero | tr '\0' '\4' && cat trace.bin; } >twice
  mv twice trace.bin
  ASAN_OPTIONS=detect_leaks=0 expect 1 pmu64 trace .
  has err 'buffer ETB_0: invalid trace in 1 place'
  cat wanted wanted >both
  same both out
}

test_an_overflow_is_reported() {
  make_snapshot
  { cat trace.bin && bytes 00 05 && cat trace.bin; } >twice
  mv twice trace.bin
  expect 0 pmu64 trace .
  has err 'source 0x10: the hardware dropped trace in 1 overflow$'
}

run_tests "$@"
