#!/bin/sh
# Runs inside a guest, for guest_test.sh. Leaves recordings in /out, with what to check them by.
set -e
cp /work/profile_workload /bin/
cd /out
grep -m 2 -E ' _(stext|etext)$' /proc/kallsyms >kernel_text

pmu64 record -q -g -F 1000 -o calls.data -- /bin/profile_workload spin 10
pmu64 record -q -e page-faults -c 1 -d -o faults.data -- /bin/profile_workload faults 100 >address
pmu64 record -q -a -e '{cpu-clock,task-clock}' -F 1000 -o all.data -- \
  /bin/profile_workload faults 2000 >/dev/null
pmu64 record -q -e sched:sched_process_exec -o tracepoint.data -- /bin/profile_workload spin 0
pmu64 record -q -F 1000 -o - -- /bin/profile_workload spin 10 >pipe.data

# BusyBox is of the kernel's word size, and runs before the monitor does.
while :; do :; done &
cat /proc/$!/maps >maps
# shellcheck disable=SC2016 # The command ends once the loop has had ten more ticks of CPU time.
pmu64 record -q -g -F 1000 -p $! -o running.data -- sh -c '
  ticks() { cut -d" " -f14 "/proc/$0/stat"; }
  end=$(($(ticks) + 10))
  until [ "$(ticks)" -ge $end ]; do sleep 0.05; done' $!
kill $!

mkdir /tmp/small
mount -t tmpfs -o size=16k small /tmp/small
pmu64 record -e page-faults -c 1 -o /tmp/small/full.data -- /bin/profile_workload faults 5000 \
  >/dev/null 2>full.err || echo "status $?" >>full.err
cp /tmp/small/full.data .

for file in *.data; do
  pmu64 script -i "$file" --ns -F comm,pid,tid,time,period,event,ip,dso >"${file%.data}.txt"
done
