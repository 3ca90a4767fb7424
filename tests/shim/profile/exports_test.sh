#!/usr/bin/env bash
# pmu64 report --pprof and --firefox, judged by pprof and by the Firefox Profiler's own reader.
# shellcheck source=tests/shim/profile/harness.sh
source "$(dirname "$0")/harness.sh"

exports='pmu64 record -q -g -e cpu-clock:u -c 500000 -e page-faults/period=1/u ./inlined
  pmu64 report --pprof out.pb.gz 2>warnings
  pmu64 report --firefox out.json 2>warnings
  pmu64 script -F event >events 2>warnings'

# The program is of the ABI under test. ARM32 records and exports in a guest.
record_and_export() {
  local build=(-O2 -g -static -pthread "$here/../data/inlined.c" -o inlined)
  if [[ $(readelf -h "$bin/pmu64") == *ARM* ]]; then
    arm-linux-gnueabihf-gcc -DROUNDS=10000 "${build[@]}"
    "$here/../../../scripts/guest" --add "$bin/pmu64" --add inlined --out . arm64 \
      sh -ec "$exports; cp out.* events /out"
  else
    need_sampling -e cpu-clock:u
    need i686-linux-gnu-gcc
    i686-linux-gnu-gcc -DROUNDS=200000 "${build[@]}"
    sh -ec "$exports"
  fi
  samples=$(grep -c cpu-clock events)
}

pprof() { PPROF_TMPDIR=$PWD go tool pprof -symbolize=none "$@" out.pb.gz; }

test_pprof_reads_threads_inlined_frames_and_lines() {
  need go
  record_and_export
  gzip -t out.pb.gz
  pprof -top -sample_index=0 >top
  has top " of $samples total$"
  pprof -top -lines -unit=ns >top
  has top '^Type: cpu-clock:u$'
  has top "^Duration: .* Total samples = $((samples * 500000))ns"
  has top '^ *[0-9]+ns +(9[0-9]|100)[0-9.]*% .* lookup .*/inlined\.c:8 \(inline\)$'
  has top ' serve .*/inlined\.c:13$'
  has top ' main .*/inlined\.c:20$'
  pprof -top -sample_index=3 >top
  has top " of $(grep -c page-faults events) total$"
  pprof -tags >tags
  has tags ': first$'
  has tags ': a"<b>'
}

# Without symbolication it asks no server for anything.
firefox_profiler() {
  PROFILER_CLI_NO_SYMBOLICATE=1 PROFILER_CLI_SESSION_DIR=$PWD/sessions node package/dist/profiler-cli.js "$@"
}

test_the_firefox_profiler_reads_threads_times_inlined_frames_and_lines() {
  command -v npm >/dev/null || skip_as_impossible "there is no npm to get the reader with"
  (($(node -p 'parseInt(process.versions.node)') >= 18)) || skip_as_impossible "this Node.js is too old"
  timeout 60 npm pack --silent --prefer-offline @firefox-devtools/profiler-cli@0.10.0 >/dev/null ||
    skip_as_impossible "npm could not get the Firefox Profiler's reader"
  tar -xf ./*.tgz
  record_and_export
  firefox_profiler load out.json >/dev/null
  trap 'firefox_profiler stop >/dev/null; clean_up' EXIT
  firefox_profiler thread list >threads
  has threads ' t-[0-9] +a"<b>'
  has threads ' t-[0-9] .* \(page-faults'
  firefox_profiler thread select "$(grep -Eo 't-[0-9] +first  ' threads | cut -d' ' -f1)" >/dev/null
  firefox_profiler thread samples-top-down >tree
  has tree 'Full: [1-9]'
  has tree 'inlined!serve \[total: [0-9.]+%, self: [0-9]\.'
  has tree 'inlined!lookup \[total: [0-9.]+%, self: (9[0-9]|100)\.'
  firefox_profiler profile info >summary
  has summary 'first \[tid [0-9]+\] - [1-9][0-9.]*m?s'

  # The reader shows lines only with a source server.
  node -e '
    const threads = require("./out.json").threads.filter((thread) => typeof thread.tid === "number");
    console.log("samples", threads.reduce((sum, thread) => sum + thread.samples.length, 0));
    for (const {frameTable: frames, funcTable: functions, stringArray: strings} of threads)
      frames.func.forEach((func, at) => console.log(strings[functions.name[func]],
          strings[functions.fileName[func]], frames.line[at], frames.inlineDepth[at]));' >frames
  has frames "^samples $samples$"
  has frames '^lookup .*/inlined\.c 8 1$'
  has frames '^serve .*/inlined\.c 13 0$'
}

test_an_export_without_samples_is_valid_and_the_recording_is_safe() {
  need_sampling -e cpu-clock:u
  need go
  pmu64 record -q -e dummy:u true
  expect 0 pmu64 report --pprof out.pb.gz
  has err 'no samples'
  pprof -raw >raw
  has raw 'dummy:u'
  expect 0 pmu64 report --firefox -
  has out '"threads":\[\]'
  expect 2 pmu64 report --firefox perf.data
  expect 2 pmu64 report --firefox a --pprof b
  expect 1 pmu64 report --pprof no/such/folder
}

run_tests "$@"
