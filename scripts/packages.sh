# shellcheck shell=bash
# Sourced by the other scripts. Each file in scripts/packages/ is a group of Debian packages.

# need_packages GROUP...: installs what is missing, or names it and exits 2 where it cannot.
need_packages() {
  local lists group package missing=() as_root=()
  lists=$(dirname "${BASH_SOURCE[0]}")/packages
  for group in "$@"; do
    while read -r package; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
        missing+=("$package")
    done < <(grep -Ev '^(#|$)' "$lists/$group.txt")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "apt-get not found. Install the equivalents of these Debian 12 packages, then build" \
      "with 'cmake --preset host && cmake --build --preset host': ${missing[*]}" >&2
    exit 2
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing: ${missing[*]}" >&2
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}"; } >&2 </dev/null; then
    echo "Could not install: ${missing[*]}" >&2
    exit 2
  fi
}
