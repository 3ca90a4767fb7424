#!/bin/sh
# Tests `pmu64 run` on the monitors in folder $1, which are i386, x32 or ARM32 programs. Plain sh,
# for the guests.
# shellcheck disable=SC2016 # The inner shells expand their own variables.
set -u
# shellcheck source=tests/shim/checks.sh
. "$(dirname "$0")/../checks.sh"

kernel=$(pmu64 info | sed -n 's/^kernel: *\(..\)-bit \([a-z0-9_]*\).*/\1 \2/p')
case $(pmu64_naive_monitor bits):$kernel in
  '32:64 x86_64') family=x86 ;;
  '32:64 aarch64') family=arm ;;
  *)
    run 7 pmu64 run -- sh -c 'exit 7'
    echo "skipped: pmu64 run has nothing to mend for this program on this kernel"
    finish ;;
esac

# mends PATTERN WORDS ARGUMENT...: the monitor prints WORDS under pmu64 run alone, and -v says why.
mends() {
  change=$1 words=$2
  shift 2
  if "$@" 2>&1 | grep -Eq -- "$words"; then fail "$* works without mending"; fi
  run 0 pmu64 run -v -- "$@"
  shows "$words"
  shows "^pmu64: .*: mended $change"
  run 0 pmu64 run "$@"
  [ "$(wc -l <out)" = 1 ] || fail "it is not quiet without -v"
}

# keeps WORDS ARGUMENT...
keeps() {
  words=$1
  shift
  run 0 pmu64 run -v -- "$@"
  shows "$words"
  lacks '^pmu64: '
}

if [ $family = x86 ]; then
  mends 'bp_len 0x4 to 0x8' '^hits 5$' pmu64_naive_monitor execute
  mends 'bp_addr 0xffffffff' '^writes 4$' pmu64_naive_monitor pointer
  mends 'sample_regs_user 0xffff to 0xf0fff' 'sample is right' pmu64_naive_monitor registers
  # Unmended, this one opens and counts nothing.
  if [ "$(id -u)" = 0 ]; then mends 'bp_addr' '^writes 4$' pmu64_naive_monitor pointer 1; fi
  symbol=$(awk '$3 == "jiffies" && /^ffffffff/ { print $1 }' /proc/kallsyms)
  if [ "$symbol" ]; then keeps asked pmu64_naive_monitor watch "$symbol"; fi
else
  mends 'bp_len 0x8 to 0x[24]' '^hits 0$' pmu64_naive_monitor execute
  mends 'bp_addr 0xffffffff' '^writes 0$' pmu64_naive_monitor pointer
  keeps 'sample is right' pmu64_naive_monitor registers
  if required user-reads; then
    mends 'config1 0x2 to 0x0' 'right, by read' pmu64_naive_monitor user-read 2
    mends 'config1 0x3 to 0x2' 'right, by the page, at width 32' pmu64_reading_monitor user-read 3
    keeps 'right, by the page' pmu64_reading_monitor user-read 2
    keeps 'right, by read' pmu64_naive_monitor user-read 0
  fi
fi
keeps '^refusals 4$' pmu64_naive_monitor mistakes
run 0 pmu64 run -- pmu64_naive_monitor threads
shows '^all opened$'

# Children are mended too, also one that outlives the command, and also under a second pmu64 run.
run 0 pmu64 run -- sh -c 'pmu64 run -v -- pmu64_naive_monitor execute; :'
shows "an outer 'pmu64 run'"
mkfifo go finished
run 0 sh -c 'pmu64 run -- sh -c "(read -r _ <go; pmu64_naive_monitor execute >finished) >/dev/null 2>&1 &" 2>&1 | cat'
echo >go
run 0 cat finished
shows '^hits '

# The command has the same process, arguments, signals, descriptors and end as without it.
run 0 sh -c 'echo $$; exec pmu64 run sh -c "echo \$\$"'
[ "$(uniq out | wc -l)" = 1 ] || fail "the command has another process"
run 0 pmu64 run printf '<%s>' -v '[a,b]' '' --help
[ "$(cat out)" = '<-v><[a,b]><><--help>' ] || fail "the arguments changed"
state='grep -E "^(Sig(Blk|Ign)|TracerPid|Cap|Spec)" /proc/self/status; ls /proc/self/fd'
[ "$(id -u)" != 0 ] || state="$state; grep NoNewPrivs /proc/self/status"
[ "$(sh -c "$state")" = "$(pmu64 run sh -c "$state")" ] || fail "the command's state differs"
run 7 pmu64 run sh -c 'exit 7'
run 143 pmu64 run sh -c 'kill -TERM $$'
run 0 sh -c 'pmu64 run pmu64_naive_monitor execute <&- 2>&-'
run 127 pmu64 run no-such-program
shows "cannot run 'no-such-program'"
run 2 pmu64 run

# What the kernel forbids an ordinary user. These change its settings, so they need a guest.
if required own-kernel; then
  # shellcheck disable=SC2317 # run calls it.
  as_nobody() { su nobody -c "PATH=$PATH; $1"; }
  run 0 as_nobody 'pmu64 run pmu64_naive_monitor execute'
  cp /bin/busybox true
  chmod a+rx .
  chmod u+s true
  run 0 as_nobody "pmu64 run sh -c './true; ls'"
  shows "'./true' runs without its set-user-ID bit.*no_new_privs"
  [ "$(grep -c '^pmu64: ' out)" = 1 ] || fail "it warns of other programs"
  sysctl -qw kernel.yama.ptrace_scope=1
  run 0 as_nobody 'pmu64 run pmu64_naive_monitor execute'
  run 3 as_nobody "pmu64 run sh -c 'pmu64_naive_monitor execute; exit'"
  shows 'pass unmended.*ptrace_scope is 1'
  sysctl -qw kernel.yama.ptrace_scope=0
fi
finish
