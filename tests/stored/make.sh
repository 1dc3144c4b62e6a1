#!/usr/bin/env bash
# Usage: tests/stored/make.sh FOLDER...
#
# Makes what README.md lists for each folder of tests/stored, such as format-2 or api-2. Whatever is
# already there is kept. It runs $SKERRY, or else build/skerry, and needs strace, cc, clang and a
# `python` that can run the tests.
set -euo pipefail
here=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")")
SKERRY=$(realpath -- "${SKERRY:-$here/../../build/skerry}")
export SKERRY
export SKERRY_PYTHON=python PYTHONPATH=$here/..:$here/../../analysis/src
temporary=$(realpath -- "$(mktemp -d)")
trap 'rm -rf -- "$temporary"' EXIT
cd -- "$here"
: "${1:?usage: make.sh FOLDER...}"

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

# record_run NAME TICKS: a stored run, its unbroken twin in $scratch, and a branch of it to TICKS.
record_run() {
    "$SKERRY" inspect "$made/$1" --json >"$made/$1.json"
    "$SKERRY" inspect "$scratch/$1" --json >"$made/$1.resumed.json"
    "$SKERRY" run "$made/$1/config.json" --from "$made/$1" --out "$scratch/$1.branched" \
        --seed 3 --ticks "$2" --quiet
    record "$made/$1" "$1"
    record "$scratch/$1" "$1.resumed"
    record "$scratch/$1.branched" "$1.branched"
}

make_finished_runs() {
    local branch=(--from "$made/run" --seed 2)
    "$SKERRY" run config.json --out "$made/run" --quiet
    "$SKERRY" run config.json --out "$made/branch" "${branch[@]}" --ticks 65 --quiet
    "$SKERRY" run config.json --out "$scratch/run" --ticks 85 --quiet
    "$SKERRY" run config.json --out "$scratch/branch" "${branch[@]}" --ticks 105 --quiet
    record_run run 85
    record_run branch 105
}

# make_stopped_run CONFIG ARGUMENT...: the arguments start or resume a run of CONFIG in $made/stopped.
make_stopped_run() {
    "$SKERRY" run "$1" --out "$scratch/stopped" --quiet
    interrupt USR1 75 "$made/stopped/snapshots/tick-0000000100.h5.partial" "${@:2}"
    record_run stopped 330
}

# make_killed_run CONFIG
make_killed_run() {
    "$SKERRY" run "$1" --out "$scratch/killed" --quiet
    interrupt KILL 137 "$made/killed/checkpoints/tick-0000000300.h5.partial" \
        run "$1" --out "$made/killed"
    record_run killed 330
}

# make_run_with_plugins SOURCES
make_run_with_plugins() {
    local build=${SKERRY%/*}
    local -x SKERRY_PLUGINS=$scratch/plugin.so:$here/$1/plugin.py
    cc -shared -fPIC -ffp-contract=off -I "$build/include" "$1/plugin.c" \
        -L "$build" -lskerry_engine -o "$scratch/plugin.so"
    "$SKERRY" run "$1/plugins.json" --out "$made/plugins" --quiet
    "$SKERRY" run "$1/plugins.json" --out "$scratch/plugins" --ticks 110 --quiet
    record_run plugins 110
}

# task_folder K
task_folder() {
    sed -n "s/^$1,\([^,]*\),.*/\1/p" "$scratch/unbroken/runs.csv"
}

make_stopped_sweep() {
    local task
    "$SKERRY" sweep voyage_sweep.json --out "$scratch/unbroken" --quiet
    for task in 0 1 2; do
        record "$scratch/unbroken/$(task_folder "$task")" "task-$task"
    done
    interrupt USR1 75 "$made/stopped_sweep/$(task_folder 1)/checkpoints/tick-0000000030.h5.partial" \
        sweep voyage_sweep.json --out "$made/stopped_sweep"
}

make_format_1() {
    make_finished_runs
    make_stopped_run voyage.json run voyage.json --out "$made/stopped"
    make_killed_run voyage.json
    "$SKERRY" sweep sweep.json --out "$made/sweep" --quiet
    make_stopped_sweep
}

make_format_2() {
    python sources-2/edit.py sources-2/tides.json "$made/stopped"
    make_stopped_run "$made/stopped/config.json" resume "$made/stopped"
    make_killed_run sources-2/tides.json
    make_run_with_plugins sources-2
    "$SKERRY" sweep sources-2/sweep.json --out "$made/sweep" --quiet
}

for folder; do
    scratch=$temporary/$folder
    made=$scratch/made
    mkdir -p "$made"
    case $folder in
    format-[12])
        mkdir "$made/expected"
        "make_${folder/-/_}"
        # In place of this checkout's path.
        sed -i "s|\"base\": \"$here/|\"base\": \"../../|" "$made"/*/sweep.json
        # These name this machine.
        find "$made" \( -name run.log -o -name '.claim-*' \) -delete
        ;;
    api-*) python ../surface.py "$made" ;;
    *) echo "make.sh: no recipe for $folder" >&2 && exit 2 ;;
    esac
    if grep -rlF -e "$temporary" -e "${here%/*/*}" -e "${SKERRY%/*}" "$made" >&2; then
        echo "make.sh: those files hold a path of this machine" >&2
        exit 1
    fi
    mkdir -p "$folder"
    for path in "$made"/*; do
        [[ -e $folder/${path##*/} ]] || cp -r -- "$path" "$folder"
    done
done
