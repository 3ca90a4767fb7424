# shellcheck shell=bash
# Sourced by packages.sh. Chooses the versions that the lists write as @clang@, @tidy@, @gcc@ and
# @boost@. What is installed wins, so a machine that is ready never asks apt.

installed_packages() {
  dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
}

# versions_of PATTERN LEAST: the numbers that PATTERN captures from the names on stdin, rising.
versions_of() { sed -En "s/^$1\$/\\1/p" | sort -n | awk -v least="$2" '$1 >= least'; }

# oldest_version PATTERN LEAST
oldest_version() {
  installed_packages | versions_of "$@" | sed -n 1p | grep . ||
    apt-cache pkgnames | versions_of "$@" | sed -n 1p
}

# package_version clang|tidy|gcc|boost: prints nothing if apt knows of none.
package_version() {
  case $1 in
    # The oldest is the nearest to the one that the tests were written against.
    clang) oldest_version 'libclang-([0-9]+)-dev' 19 ;;
    boost) oldest_version 'libboost1\.([0-9]+)-dev' 81 ;;
    tidy) oldest_version 'clang-tidy-([0-9]+)' 22 | grep . || package_version clang ;;
    # The cross compilers have the version of the system's own.
    gcc)
      { dpkg-query -W -f '${Depends}\n' g++ 2>/dev/null | grep . || apt-cache depends g++ 2>/dev/null; } |
        sed -En 's/.*g\+\+-([0-9]+).*/\1/p' | sed -n 1p
      ;;
  esac || true
}
