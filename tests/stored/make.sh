#!/usr/bin/env bash
# Usage: tests/stored/make.sh FOLDER
#
# Stores the runs and sweeps that README.md lists in tests/stored/FOLDER, and records how they go
# on. Whatever is already there is kept. It runs $SKERRY, or else build/skerry, and needs strace and
# a `python` that can run the tests.
set -euo pipefail
here=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")")
SKERRY=$(realpath -- "${SKERRY:-$here/../../build/skerry}")
export SKERRY
scratch=$(realpath -- "$(mktemp -d)")
trap 'rm -rf -- "$scratch"' EXIT
cd -- "$here"
destination=$here/${1:?usage: make.sh FOLDER}
made=$scratch/made
mkdir -p "$made/expected" "$destination"

# interrupt SIGNAL STATUS FILE ARGUMENT...: signals the program as it first writes to FILE, so that
# it ends at the same tick every time.
interrupt() {
    local status=0
    strace -o /dev/null -P "$3" -e "inject=pwrite64:signal=$1:when=1" "$SKERRY" "${@:4}" --quiet ||
        status=$?
    if ((status != $2)); then
        echo "make.sh: $1 gave exit status $status, not $2" >&2
        exit 1
    fi
}

# record RUN NAME
record() {
    python ../pinned.py "$1" >"$made/expected/$2.json"
}

# record_branch NAME TICKS
record_branch() {
    "$SKERRY" run "$made/$1/config.json" --from "$made/$1" --out "$scratch/$1.branched" \
        --seed 3 --ticks "$2" --quiet
    record "$scratch/$1.branched" "$1.branched"
}

make_finished_runs() {
    local branch=(--from "$made/run" --seed 2)
    "$SKERRY" run config.json --out "$made/run" --quiet
    "$SKERRY" run config.json --out "$made/branch" "${branch[@]}" --ticks 65 --quiet
    "$SKERRY" run config.json --out "$scratch/run" --ticks 85 --quiet
    "$SKERRY" run config.json --out "$scratch/branch" "${branch[@]}" --ticks 105 --quiet
    record_branch run 85
    record_branch branch 105
}

make_unfinished_runs() {
    local name
    interrupt USR1 75 "$made/stopped/snapshots/tick-0000000100.h5.partial" \
        run voyage.json --out "$made/stopped"
    interrupt KILL 137 "$made/killed/checkpoints/tick-0000000300.h5.partial" \
        run voyage.json --out "$made/killed"
    for name in stopped killed; do
        "$SKERRY" run voyage.json --out "$scratch/$name" --quiet
        record_branch "$name" 330
    done
}

# task_folder K
task_folder() {
    sed -n "s/^$1,\([^,]*\),.*/\1/p" "$scratch/unbroken/runs.csv"
}

make_sweeps() {
    local task
    "$SKERRY" sweep sweep.json --out "$made/sweep" --quiet
    "$SKERRY" sweep voyage_sweep.json --out "$scratch/unbroken" --quiet
    for task in 0 1 2; do
        record "$scratch/unbroken/$(task_folder "$task")" "task-$task"
    done
    interrupt USR1 75 "$made/stopped_sweep/$(task_folder 1)/checkpoints/tick-0000000030.h5.partial" \
        sweep voyage_sweep.json --out "$made/stopped_sweep"
    # In place of this checkout's path.
    sed -i 's|"base": ".*/|"base": "../../|' "$made"/*/sweep.json
}

make_finished_runs
make_unfinished_runs
make_sweeps
for name in run branch stopped killed; do
    "$SKERRY" inspect "$made/$name" --json >"$made/$name.json"
    "$SKERRY" inspect "$scratch/$name" --json >"$made/$name.resumed.json"
    record "$made/$name" "$name"
    record "$scratch/$name" "$name.resumed"
done
find "$made" -name run.log -delete
for path in "$made"/*; do
    [[ -e $destination/${path##*/} ]] || cp -r -- "$path" "$destination"
done
