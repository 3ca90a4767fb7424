# shellcheck shell=bash
# Sourced after harness.sh: builds programs/call_tree.c, and judges its folded stacks.

# build_call_tree NAME COMPILER [FLAG]...: without -static, in_library goes to a shared library.
build_call_tree() {
  local name=$1 compile=("${@:2}" -O2 -fomit-frame-pointer -pthread) sources=${here:?}/programs
  need "$2"
  if [[ " $* " == *' -static '* ]]; then
    "${compile[@]}" "$sources"/call_tree{,_library}.c -o "$name"
  else
    "${compile[@]}" -shared -fPIC "$sources/call_tree_library.c" -o "lib$name.so"
    # shellcheck disable=SC2016
    "${compile[@]}" "$sources/call_tree.c" -L. "-l$name" -Wl,-rpath,'$ORIGIN' -o "$name"
  fi
}

# has_whole_stacks FOLDED_FILE NAME...: for each program, 99% of the samples have a stack that runs
# from the thread's first function to the sampled one, and some of them pass through a signal.
has_whole_stacks() {
  local name failed=()
  for name in "${@:2}"; do
    awk -F';' -v name="$name" '
      $1 != name { next }
      {
        count = $NF; sub(/.* /, "", count); sub(/ [0-9]+$/, "")
        known = ""
        for (at = 2; at <= NF; ++at)
          if ($at ~ /^(main|worker|outer|middle|in_library|tiny|leaf|on_signal)$/) known = known $at ";"
        in_signal = sub(/on_signal;(tiny;(leaf;)?)?$/, "", known)
        sub(/^worker;/, "main;", known)
        total += count
        if ($2 != "[truncated]" && index("/main;outer;outer;outer;middle;in_library;tiny;leaf;", "/" known) == 1) {
          whole += count
          signalled += in_signal * count
        } else {
          wrong = wrong "\n  " $0 " " count
        }
      }
      END {
        print name ": " whole + 0 " of " total + 0 " stacks are whole, " signalled + 0 " through a signal" wrong
        exit !(total >= 100 && whole >= 0.99 * total && signalled > 0)
      }' "$1" || failed+=("$name")
  done
  ((${#failed[@]} == 0)) || fail "too few stacks are whole in: ${failed[*]}"
}
