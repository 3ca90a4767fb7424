# shellcheck shell=bash
# Bash completion for pmu64. Options and events come from the program, so they are never stale.

_pmu64() {
  local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} prefix='' choices
  if ((COMP_CWORD == 1)); then
    choices="$("$program" --help | sed -n '/^Subcommands:/,$s/^  \([a-z]*\) .*/\1/p') --help --version"
  elif [[ $previous == -e || $previous == --event ]]; then
    [[ $word != *,* ]] || prefix=${word%,*},
    choices=$("$program" list 2>/dev/null | sed -n 's/^  \([A-Za-z0-9_][A-Za-z0-9_.:-]*\) .*/\1/p')
  elif [[ $previous == --call-graph && $command == record ]]; then
    choices='fp dwarf'
  elif [[ $previous == -s || $previous == --sort ]]; then
    [[ $word != *,* ]] || prefix=${word%,*},
    choices='comm dso symbol srcline pid tid cpu'
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-[^ ]*\).*/\1/p' | sed 's/{[^}]*}//g; s/,/ /g')
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$choices" -- "${word#"$prefix"}")
}

complete -o default -F _pmu64 pmu64
