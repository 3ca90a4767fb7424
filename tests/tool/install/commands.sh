#!/usr/bin/env bash
# Gives each command of an installed abiparity and pmu64 one job.
# usage: commands.sh BIN_FOLDER [KERNEL]    With a prepared kernel tree, it audits a driver too.
set -euo pipefail
abiparity=$1/abiparity pmu64=$1/pmu64
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS TEXT COMMAND...
expect() {
  local status=0
  "${@:3}" >log 2>&1 || status=$?
  ((status == $1)) && grep -qF -- "$2" log && return
  echo "expected status $1 and '$2' from: ${*:3}; got status $status and:"
  cat log
  exit 1
}

printf '#include <linux/types.h>\nstruct meter {\n\t__u64 litres;\n\t__u32 resets;\n};\n' >meter.h
expect 1 tail-padding "$abiparity" check meter.h
expect 0 litres "$abiparity" explain meter meter.h
expect 0 padding "$abiparity" explain tail-padding
expect 0 aarch64 "$abiparity" abis

"$abiparity" dump meter.h -o old.json
expect 0 '0 breaking' "$abiparity" drift old.json meter.h
mkdir new
sed 's/__u32/__u16/' meter.h >new/meter.h
expect 1 'breaking: ' "$abiparity" drift old.json new/meter.h

"$abiparity" gen asserts meter.h -o asserts.c
"$abiparity" gen compat meter.h -o compat.h
expect 0 litres cat asserts.c
expect 0 compat_meter cat compat.h
"${CC:-gcc}" -fsyntax-only -I. asserts.c compat.h

printf '#include "meter.h"\nlong litres(struct meter *m) { return m->litres; }\n' >narrow.c
expect 1 narrow.c:2 "$abiparity" audit --fail-on warning narrow.c

if (($# > 1)); then
  cat >bell.c <<'END'
#include <linux/fs.h>
#include <linux/uaccess.h>
#define BELL_VOLUME _IO('b', 1)
static long volume;
static long bell_ioctl(struct file *file, unsigned int number, unsigned long argument) {
  return number == BELL_VOLUME ? get_user(volume, (long __user *)argument) : -ENOTTY;
}
const struct file_operations bell = {.unlocked_ioctl = bell_ioctl, .compat_ioctl = compat_ptr_ioctl};
END
  expect 1 unconverted-argument "$abiparity" audit --kernel "$2" bell.c
fi

echo 'struct meter { unsigned litres, resets; } copy;' >copy.c
"${CC:-gcc}" -g -c copy.c
expect 1 litres "$abiparity" mirror copy.o meter.h

"$abiparity" fix --write meter.h
expect 0 '0 errors' "$abiparity" check meter.h

expect 0 pmu64 "$pmu64" --version
# A kernel may refuse perf_event_open altogether, which pmu64 must then say.
if "$pmu64" stat -e task-clock true >log 2>&1; then
  grep -q task-clock log
  "$pmu64" record -e cpu-clock -o perf.data -- awk 'BEGIN { while (i < 3000000) i++ }'
  expect 0 awk "$pmu64" report -i perf.data
else
  grep -E 'perf_event|permi' log
fi
