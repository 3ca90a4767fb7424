# shellcheck shell=bash
# Sourced by the other scripts. Each file in scripts/packages/ is a group of Debian or Ubuntu
# packages, one a line. `a | b` is the first that the system has; `a?` is left out where it has none.
# shellcheck source=scripts/package-versions.sh
source "$(dirname "${BASH_SOURCE[0]}")/package-versions.sh"

# package_lines GROUP...: their lines, with this system's versions filled in.
package_lines() {
  local lines name version
  lines=$(cd "$(dirname "${BASH_SOURCE[0]}")/packages" && grep -hEv '^(#|$)' "${@/%/.txt}") || return
  for name in clang tidy gcc boost; do
    [[ $lines == *@$name@* ]] || continue
    version=$(package_version $name)
    [[ -z $version ]] || lines=${lines//@$name@/$version}
  done
  echo "$lines"
}

# first_in NAMES LINE: the line's first package that is among the names.
first_in() {
  local package
  for package in ${2//[|?]/ }; do
    [[ $'\n'$1$'\n' != *$'\n'"$package"$'\n'* ]] || { echo "$package" && return; }
  done
  return 1
}

# missing_packages GROUP...
missing_packages() {
  local lines installed line offered=
  lines=$(package_lines "$@") || return
  installed=$(installed_packages)
  while read -r line; do
    first_in "$installed" "$line" >/dev/null && continue
    if [[ $line == *[\|?]* ]]; then
      [[ $offered ]] || offered=$(apt-cache pkgnames)
      first_in "$offered" "$line" && continue
      # Without package lists, apt cannot say yet that the system has none.
      [[ $line == *\? ]] && apt-cache policy dpkg | grep -F ' Packages' >/dev/null && continue
    fi
    echo "${line%%[ ?]*}"
  done <<<"$lines"
}

# need_packages GROUP...: installs what is missing, or names it and exits 2 where it cannot.
need_packages() {
  local group groups=() names missing as_root=()
  for group in "$@"; do
    # environment.yml stands in for these two.
    [[ $group == @(build|headers) && ${CONDA_PREFIX-} && -d $CONDA_PREFIX/lib/cmake/clang ]] ||
      groups+=("$group")
  done
  ((${#groups[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "apt-get not found, and these lists in scripts/packages/ need it: ${groups[*]}." \
      "To build without it, activate the conda environment of environment.yml." >&2
    exit 2
  fi
  names=$(missing_packages "${groups[@]}") || exit 2
  [[ $names ]] || return 0

  ((EUID == 0)) || as_root=(sudo)
  # Tests run side by side, and a second `apt-get update` fails instead of waiting for the first.
  if ! flock "${BASH_SOURCE[0]}" "${as_root[@]}" apt-get update -qq >&2 </dev/null; then
    echo "Could not install: ${names//$'\n'/ }" >&2
    exit 2
  fi
  # Fresh lists can change the choice.
  mapfile -t missing < <(missing_packages "${groups[@]}")
  ((${#missing[@]})) || return 0
  if [[ ${missing[*]} == *@* ]]; then
    echo "This system offers no Clang 19 or no Boost 1.81, nor a later one." \
      "To build without them, activate the conda environment of environment.yml." >&2
    exit 2
  fi
  echo "Installing: ${missing[*]}" >&2
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y \
    --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}" >&2 </dev/null; then
    echo "Could not install: ${missing[*]}" >&2
    exit 2
  fi
}
