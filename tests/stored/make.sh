#!/usr/bin/env bash
# Usage: tests/stored/make.sh FOLDER
#
# Stores a run and a branch of it in tests/stored/FOLDER, with what `inspect` says of each, now and
# after 40 more ticks; and a sweep.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")"
skerry=../../build/skerry
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

"$skerry" run config.json --out "$1/run" --force --quiet
"$skerry" run config.json --out "$1/branch" --force --quiet --from "$1/run" --seed 2 --ticks 65
for name in run branch; do
    rm "$1/$name/run.log"
    "$skerry" inspect "$1/$name" --json >"$1/$name.json"
    cp -r "$1/$name" "$scratch"
    tick=$(sed 's/.*"tick": \([0-9]*\).*/\1/' "$1/$name.json")
    "$skerry" resume "$scratch/$name" --ticks $((tick + 40)) --quiet
    "$skerry" inspect "$scratch/$name" --json >"$1/$name.resumed.json"
done

rm -rf -- "${1:?}/sweep"
"$skerry" sweep sweep.json --out "$1/sweep" --quiet
find "$1/sweep" -name run.log -delete
sed -i 's|"base": ".*"|"base": "../../config.json"|' "$1/sweep/sweep.json" # in place of this checkout's path
