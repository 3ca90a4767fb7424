# shellcheck shell=bash
# Sourced by the scripts that download Debian packages of other architectures. Private package lists
# leave the machine's own apt untouched, and need neither root nor dpkg's lock.

# open_foreign_archive ARCH FOLDER: gets ARCH's package lists into FOLDER, for foreign_apt.
open_foreign_archive() {
  foreign_folder=$2
  foreign_options=(-qq -o "Dir::State::lists=$2/lists" -o "Dir::Cache=$2/cache"
    -o Dir::State::status=/dev/null -o "APT::Architecture=$1" -o "APT::Architectures=$1"
    -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$2/lists/partial" "$2/cache"
  foreign_apt apt-get update >&2
}

# foreign_apt apt-get|apt-cache ARGUMENT...: downloads land in the archive's FOLDER.
foreign_apt() { (cd "$foreign_folder" && "$1" "${foreign_options[@]}" "${@:2}"); }
