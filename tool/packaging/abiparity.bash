# shellcheck shell=bash
# Completion for abiparity. It asks the program, so it knows every option that --help does.

_abiparity() {
  local word=$2 previous=$3 command=() choices=""
  ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != help ]] && command=("${COMP_WORDS[1]}")
  [[ ${command[0]-} == gen ]] && ((COMP_CWORD > 2)) && command+=("${COMP_WORDS[2]}")
  local help
  help=$("$1" "${command[@]}" --help 2>/dev/null)

  if [[ $previous == --abi || $previous == --pair ]]; then
    choices=$("$1" abis | awk 'NR > 1 { print $1 }')
    [[ $previous == --abi ]] || compopt -o nospace 2>/dev/null
  elif [[ $previous == : ]]; then
    choices=$("$1" abis | awk 'NR > 1 { print $1 }')
  elif [[ $word == -* ]]; then
    choices=$(grep -E '^ +-' <<<"$help" | awk '{ print $1 }' | tr , '\n')
  elif [[ $previous == -* ]]; then
    choices=$(awk -v option="$previous" 'index("," $1 ",", "," option ",") && $2 ~ /\|/ { print $2 }' \
      <<<"$help" | tr '|' '\n')
  elif [[ $previous == explain ]]; then
    choices=$("$1" explain | awk '{ print $1 }')
  else
    choices=$(sed -n '/^Subcommands:/,/^$/ s/^  \([a-z]*\) .*/\1/p' <<<"$help")
    ((COMP_CWORD > 1)) || choices+=" help"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _abiparity abiparity
