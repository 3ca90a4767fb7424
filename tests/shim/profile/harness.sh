# shellcheck shell=bash
# Sourced by each *_test.sh, whose usage is: FILE BIN_FOLDER [TEST]...
# A test is a function named test_*. It runs in an empty folder, with BIN_FOLDER's programs at hand.
set -uo pipefail
export LC_ALL=C
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$(cd "$1" && pwd) || exit 2
shift
export here bin PATH=$bin:$PATH PERF_CONFIG=/dev/null DEBUGINFOD_URLS=
readonly skipped=77

fail() {
  echo "failed: $*" >&2
  exit 1
}

# For what a package, a setting or root would cure.
skip() {
  [[ ${ABIPARITY_TEST_NO_SKIP-} != 1 ]] || fail "this may not skip: $*"
  skip_as_impossible "$@"
}

# For what this machine cannot have.
skip_as_impossible() {
  echo "skipped: $*" >&2
  exit $skipped
}

# expect STATUS COMMAND...: leaves what it prints in the files out and err.
expect() {
  local wanted=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == wanted)) || fail "'$*' ended with $status instead of $wanted: $(<err)"
}

has() { grep -Eq -- "$2" "$1" || fail "$1 lacks '$2': $(head -n 20 "$1")"; }
lacks() { ! grep -E -m 5 -- "$2" "$1" || fail "$1 has '$2'"; }
equal() { [[ $1 == "$2" ]] || fail "got '$1' instead of '$2'"; }

same() {
  [[ -s $1 ]] || fail "$1 is empty"
  cmp -s "$1" "$2" || fail "$1 and $2 differ: $(diff "$1" "$2" | sed -n 1,20p || true)"
}

# Retries COMMAND... until it succeeds. Whoever runs the test limits its time.
eventually() { until "$@"; do sleep 0.02; done; }

need() { command -v "$1" >/dev/null || skip "$1 is not installed"; }

# perf is the judge of what this machine allows, so that no fault of pmu64 can pass for a skip.
need_sampling() {
  need perf
  perf stat -e cpu-clock "$@" true &>/dev/null ||
    skip "this user may not run 'perf stat $*'; see /proc/sys/kernel/perf_event_paranoid"
}

# Runs a program of BIN_FOLDER as nobody, who may have no way into that folder, so from copies.
as_ordinary_user() {
  ((EUID == 0)) || { "$@"; return; }
  cp "$bin/$1" .
  cp -P "$bin"/../shim/libpmu64*.so* . 2>/dev/null || true
  LD_LIBRARY_PATH=$PWD setpriv --reuid=65534 --regid=65534 --clear-groups "./$1" "${@:2}"
}

perf_record() { perf record -q --no-buildid --no-bpf-event -o perf.data "$@"; }
first_cpu() { awk -F'[-,\t]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status; }

# perf renames [vdso] if it finds the process's program on this machine, and that is 32-bit.
perf_script() { perf script "$@" | sed 's/\[vdso32\]/[vdso]/g'; }

# pmu64 prints as perf 6.1 does. Later ones pad ids wider, give a user frame's address in place of
# its offset in the file, and forget a thread's name at its exit. There the rest is compared.
is_later_perf() { [[ $(perf --version) != *' 6.1.'* ]]; }
columns() {
  if is_later_perf; then sed -E 's/ +/ /g; s/^ //; s/\t ?[0-9a-f]{1,15} \(/\t(/g'; else cat; fi
}
agree_on_all_cpus() { if is_later_perf; then agree "$1" "${2#comm,}"; else agree "$@"; fi; }

# agree FILE [FIELDS]: pmu64 script prints what perf script does. Leaves that in the file ours.
# The lines are sorted, since a busy recorder may store a record too late for perf to put it in order.
agree() {
  local fields=${2:-comm,pid,tid,time,period,event,ip,dso}
  perf_script -i "$1" --ns -G -F "$fields" | sort >theirs
  pmu64 script -i "$1" --ns -F "$fields" | sort >ours
  columns <theirs | sort >theirs.sorted
  columns <ours | sort >ours.sorted
  same theirs.sorted ours.sorted
}

# The same for each frame. perf drops a whole callchain for one frame that is a small negative
# number, as code without frame pointers may leave, so those samples are left out of both sides.
agree_on_frames() {
  local fields=comm,tid,time,event,ip,dso
  perf_script -i "$1" --ns --no-inline -F $fields >theirs
  pmu64 script -i "$1" --ns --show-call-graph -F $fields >all
  awk -v RS= -v ORS='\n\n' 'NR == FNR { dropped[$0]; next }
    { head = $0; sub(/\n.*/, "", head); print (head in dropped ? head : $0) }' theirs all >ours
  has theirs $'^\t'
  sorted_paragraphs theirs >theirs.sorted
  sorted_paragraphs ours >ours.sorted
  same theirs.sorted ours.sorted
}

sorted_paragraphs() { awk -v RS= '{ gsub(/\n/, "|"); print }' "$1" | columns | sort; }

clean_up() {
  local job
  for job in $(jobs -p); do
    kill -KILL "$job" || true
    wait "$job" || true
  done 2>/dev/null
  rm -rf "$scratch"
}

run_tests() {
  local name names=("$@") failures=0 runs=0
  (($#)) || mapfile -t names < <(compgen -A function test_)
  for name in "${names[@]}"; do
    (
      set -eE
      trap 'echo "failed: line $LINENO: $BASH_COMMAND" >&2' ERR
      scratch=$(mktemp -d)
      trap clean_up EXIT
      cd "$scratch"
      "$name" </dev/null # perf would read a pipe there instead of perf.data.
    )
    case $? in
      0) echo "ok   $name" && ((++runs)) ;;
      "$skipped") echo "skip $name" ;;
      *) echo "FAIL $name" && ((++failures)) ;;
    esac
  done
  ((failures == 0)) || return 1
  # ctest names one test at a time, and tells a skip by this status.
  ((runs > 0 || $# == 0)) || return $skipped
}
