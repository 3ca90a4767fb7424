#!/usr/bin/env bash
# Runs the main jobs from each release file, and from a build of a git URL, away from the checkout.
# usage: release_test.sh [files] [clone]    `files` needs scripts/release to have run.
set -euo pipefail
cd "$(dirname "$0")/../../.."
project=$PWD
kernel=$(tests/tool/audit/fetch-kernel headers default)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp tests/tool/install/commands.sh "$work"
cd "$work"

files() {
  local dist=$project/build/dist archive
  (cd "$dist" && sha256sum --check --quiet SHA256SUMS)
  mkdir tarballs
  for archive in "$dist"/{abiparity,pmu64}-*-"$(uname -m)".tar.gz; do
    tar -xzf "$archive" --strip-components=1 -C tarballs
  done
  ./commands.sh "$work/tarballs/bin" "$kernel"
  dpkg-deb --extract "$dist"/*.deb package
  ./commands.sh "$work/package/usr/bin" "$kernel"
}

clone() {
  git clone -q "file://$project" source
  (cd source && cmake --preset host && cmake --build --preset host &&
    cmake --install build/host --prefix "$work/installed") >build.log || { tail -n 30 build.log && exit 1; }
  rm -rf source
  ./commands.sh "$work/installed/bin" "$kernel"
}

(($#)) || set -- files clone
for part; do
  case $part in
    files) files ;;
    clone) clone ;;
    *) echo "usage: release_test.sh [files] [clone]" >&2 && exit 2 ;;
  esac
  echo "ok      $part"
done
