#!/bin/sh
# Profiles Debian's programs for debian_test.sh, here or inside a guest, and leaves their stacks.
# usage: debian_programs.sh ROOT TRIPLET LOADER SCALE OUTPUT_FOLDER
set -e
root=$1 scale=$4
libraries=$root/lib/$2:$root/usr/lib/$2
loader=$(find "$root" -type f -name "$3" | head -n 1)
cd "$5"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# profile PROGRAM ARGUMENT...
profile() {
  name=${1%5.4} program=$(find "$root" -type f -path "*/bin/$1")
  shift
  pmu64 record -q -g -e cpu-clock:u -o "$scratch/data" -- "$loader" --library-path "$libraries" "$program" "$@" >/dev/null
  pmu64 report -i "$scratch/data" --folded >"$name.txt"
}

seq $((30000 * scale)) >"$scratch/text"
profile lua5.4 -e "local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end
  for round = 1, $scale do
    local words = {f(22) .. ''}
    for i = 2, 8000 do words[i] = tostring(i * 7919 % 1000) end
    table.sort(words)
    table.concat(words, ' '):gsub('%d+', function(word) return word + 1 end)
    load(('x = 1 + 2 * 3 '):rep(2000))()
  end"
profile sqlite3 :memory: "create table t(a, b);
  with recursive s(i) as (select 1 union all select i + 1 from s where i < 6000 * $scale)
    insert into t select i, hex(i * 7919 % 1000) from s;
  create index x on t(b); select a % 10, max(b) from t group by 1; select * from t order by a * 1.5 desc;"
# shellcheck disable=SC2016
profile mawk '{ gsub(/[1-5]+/, "x"); ++count[$1] } END { for (word in count) print word }' "$scratch/text"
profile jq -n "[range(1000 * $scale) | {a: ., b: tostring}] | sort_by(.b) | tojson | fromjson | length"
profile bzip2 -c "$scratch/text"
echo "scale = 300; for (i = 0; i < $scale; ++i) a(1)" >"$scratch/sums"
profile bc -l "$scratch/sums" </dev/null
