#!/bin/sh
# Runs inside an arm64 guest with two CPUs, for guest_test.sh. Leaves what to check in /out.
set -e
mkdir /lib
cp -R /work/lib/. /lib/
cd /out
pmu64=/work/pmu64

# The rings hold the whole run, so that nothing is lost however late the recorder is woken.
# With its signal frame of 4.6 KB, the deepest stack on AArch64 is more than the default copy.
# shellcheck disable=SC2016
pmu64 record -q -m 8192 -e cpu-clock:u -F 5000 --call-graph dwarf,12288 -o /tmp/trees.data -- \
  sh -c 'for program in /work/trees/[!l]*; do "$program" 8000; done'
pmu64 report -i /tmp/trees.data --folded >trees.txt

pmu64 record --call-graph fp -e cpu-clock:u -o /tmp/thumb.data -- /work/trees/t32-debug 2000 2>thumb.err
pmu64 report -i /tmp/thumb.data >/dev/null 2>>thumb.err

pmu64 list >list.txt
pmu64 stat -x, -e 'INST_RETIRED:u,inst_spec_exec,arm_ac57::CPU_CYCLES,Instructions:u' -o vendor.txt true

# Linux 6.1 cannot inherit an event whose samples hold counts, and 6.12 can.
uname -r >release.txt
pmu64 record -e '{page-faults,cs}:S' -c 1 -o /tmp/counts.data -- true 2>counts.err
pmu64 script -i /tmp/counts.data >counts.txt

pmu64 record -q -e sched:sched_process_exec -e kmem:kmalloc --filter 'bytes_req > 100' --filter 'bytes_req < 2000' \
  -e raw_syscalls:sys_exit -o fields.data -- sh -c 'cat /nothing; true' 2>/dev/null || true
pmu64 script -i fields.data -F event,trace >fields.txt

# Debian's default, which its kernel checks before any capability but CAP_SYS_ADMIN.
mkdir /etc
echo 'nobody:x:65534:65534::/tmp:/bin/sh' >/etc/passwd
sysctl -qw kernel.perf_event_paranoid=3
su nobody -c "$pmu64 stat true" 2>paranoid.err || true

# Each CPU poses as a kind of core of its own. The event must see what ran on either.
devices=/sys/bus/event_source/devices
type=$(cat $devices/armv8*/type)
mount -t tmpfs none $devices
for cpu in 0 1; do
  mkdir $devices/kind$cpu
  echo $cpu >$devices/kind$cpu/cpus
  echo "$type" >$devices/kind$cpu/type
done
for mask in 1 2; do set -- "$@" "taskset $mask profile_workload spin 3;"; done
pmu64 stat -x, -e instructions:u -o hybrid.txt sh -c "$*"
umount $devices
pmu64 stat -x, -e instructions:u -o plain.txt sh -c "$*"
