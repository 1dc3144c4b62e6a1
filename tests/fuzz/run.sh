#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [--seconds N] [--corpus FOLDER] [TARGET]...
#
# Fuzzes each target, or those named, one at a time until it has had N seconds of CPU (600) in all.
# The corpus (build-fuzz/corpus) keeps that account, so a later call goes on from it. It needs clang
# with libFuzzer (libclang-rt-dev). A finding ends its target's turn, and is saved in the corpus. To
# see it again: FUZZ_TARGET=TARGET build-fuzz/tests/fuzz/fuzzer FILE
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../jobs/common.sh"

programs=$root/build-fuzz/tests/fuzz
seconds=600 corpus=$root/build-fuzz/corpus targets=() failed=()

# Prints a target's CPU seconds and executions so far, and the edges that its corpus covers.
account() {
    awk '{ cpu += $1; runs += $2; edges = $3 } END { printf "%d %d %d\n", cpu, runs, edges }' \
        "$corpus/$1.account"
}

# take_turn TARGET WALL_SECONDS
take_turn() {
    local log=$corpus/$1.log TIMEFORMAT='%U %S' LC_ALL=C used status=0
    used=$({ time FUZZ_TARGET=$1 "$programs/fuzzer" "$corpus/$1" -dict="$corpus/dictionary" \
        -max_total_time="$2" -timeout=60 -len_control=100 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="$corpus/$1-" -print_final_stats=1 \
        >"$log" 2>&1; } 2>&1) || status=$?
    awk -v used="$used" '
        $3 == "cov:" { edges = $4 }
        $1 == "stat::number_of_executed_units:" { runs = $2 }
        END { split(used, part); print part[1] + part[2], runs + 0, edges + 0 }' \
        "$log" >>"$corpus/$1.account"
    return "$status"
}

# libFuzzer counts wall time, so on a busy machine a target needs several turns.
fuzz() {
    local cpu runs edges
    mkdir -p "$corpus/$1" && touch "$corpus/$1.account" &&
        "$programs/fuzz_replay" "$1" "$corpus/$1" || return
    while read -r cpu runs edges < <(account "$1") && ((cpu < seconds)); do
        take_turn "$1" $((seconds - cpu + 20)) || return
    done
    echo "$1: $cpu s of CPU, $runs executions, $edges edges"
}

# Every key, choice and name is a short string somewhere in the readers' sources.
write_dictionary() {
    grep -rhoE '"[A-Za-z0-9_]{2,24}"|SK_FIELD\([a-z_]+, [a-z_]+' "$root"/src/{world,kinds,archipelago,config} |
        sed -E 's/^SK_FIELD.* (.*)/"\1"/' | sort -u | sed -E 'p; s/"(.*)"/"\\"\1\\":1,"/'
    printf '"%s"\n' 2147483647 2000000000 4294967296 1e308 1e-308 -0 null true '[]' '{}'
}

main() {
    while (($# > 0)); do
        case $1 in
        -h | --help) usage && exit ;;
        --seconds) seconds=${2-} && shift ;;
        --corpus) corpus=${2-} && shift ;;
        -*) die 2 "unknown option: $1" ;;
        *) targets+=("$1") ;;
        esac
        shift || die 2 "an option lacks its value"
    done
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || die 2 "--seconds needs a whole number above 0"
    step "fuzzer build" build_preset fuzz
    if ((${#targets[@]} == 0)); then
        mapfile -t targets < <("$programs/fuzz_replay" --list)
    fi
    mkdir -p "$corpus"
    write_dictionary >"$corpus/dictionary"
    # The default quarantine of freed memory costs more in page faults than the targets do.
    export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=10 UBSAN_OPTIONS=print_stacktrace=1
    for target in "${targets[@]}"; do
        if ! fuzz "$target"; then
            say "$target failed: see $corpus/$target.log"
            failed+=("$target")
        fi
    done
    if ((${#failed[@]} > 0)); then
        die 1 "failed: ${failed[*]}"
    fi
}

main "$@"
