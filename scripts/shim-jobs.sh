# shellcheck shell=bash
# Sourced by scripts/test-shim and scripts/test-profiles, which each define run_job JOB.
# Both build in the same folders, so the second reuses what the first has built.
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

builds=$(realpath -m "${PMU64_BUILD_ROOT:-build}")

# build_cross ABI TARGET...
build_cross() {
  cmake --preset "$1" -B "$builds/$1" -DABIPARITY_BUILD_TESTS=ON
  cmake --build "$builds/$1" --target "${@:2}"
}

# build_sanitized PRESET TARGET...
build_sanitized() {
  cmake --preset "$1" -B "$builds/shim-$1" -DABIPARITY_BUILD_TOOL=OFF -DPMU64_BUILD_LIBRARY=ON \
    -DCMAKE_UNITY_BUILD=ON
  cmake --build "$builds/shim-$1" --target "${@:2}"
}

# Jobs run side by side, so each one's output is held until it ends.
run_logged() {
  local name log status
  name="$(basename "$0") $1"
  log=$builds/${name/ /-}.log
  set +e
  (set -e && run_job "$1") >"$log" 2>&1
  status=$?
  if ((status == 0)); then
    echo "ok      $name ($SECONDS s, $(grep -Ec ': Skipped$|^skipped: ' "$log") tests skipped; see $log)"
  else
    echo "$(tail -n 100 "$log")"$'\n'"FAILED  $name; see $log"
  fi
  exit $((status != 0))
}

# run_jobs JOB...: installs what those jobs need, and runs each in a process of its own.
run_jobs() {
  local job groups=(build)
  for job in "$@"; do
    case $job in
      i386 | large) groups+=(shim) ;;
      arm | arm-thumb) groups+=(shim guest guest-arm) ;;
      asan | tsan) groups+=(shim-sanitizers) ;;
      monitors) groups+=(shim shim-bench guest guest-arm) ;;
      api | install) ;;
      *) groups+=(shim shim-all guest guest-{arm,mips,s390x,x86}) ;;
    esac
  done
  mapfile -t groups < <(printf '%s\n' "${groups[@]}" | sort -u)
  need_packages "${groups[@]}"
  mkdir -p "$builds"
  # No test limits its own time, so that load cannot fail it; this ends one that hangs.
  printf '%s\n' "$@" | CMAKE_BUILD_PARALLEL_LEVEL=$(($# == 1 ? $(nproc) : 1)) \
    xargs -n 1 -P "$(nproc)" timeout --foreground 1h "scripts/$(basename "$0")" --job || exit 1
}
