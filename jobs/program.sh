# shellcheck shell=bash
# What the local and the Slurm scripts ask of a skerry program. Source it.

# built_without_mpi PROGRAM
built_without_mpi() {
    "$1" about 2>/dev/null | grep -x 'mpi  *no' >/dev/null
}

# free_cores PROGRAM
free_cores() {
    "$1" about 2>/dev/null | sed -n 's/^cores  *//p' | grep . || echo 1
}

# size_up PROGRAM CONFIG [--set PATH=VALUE]...: sets `islands`, and `largest`, which is the largest
# one's share of the work in millionths. `islands` is 0 if the config leaves it to the number of
# ranks. Fails if the config is bad, which is for the run to say.
# shellcheck disable=SC2034
size_up() {
    local notes
    notes=$("$1" check "${@:2}" 2>&1 >/dev/null </dev/null) || return
    [[ $notes =~ cores:[^\;]*\ of\ ([0-9]+)\ islands?\ is\ ([0-9.]+)% ]] || return
    islands=${BASH_REMATCH[1]}
    largest=$(LC_ALL=C awk -v share="${BASH_REMATCH[2]}" 'BEGIN { printf "%d", share * 10000 }')
    [[ $notes != *"islands.count is not set"* ]] || islands=0
}

# suits_ranks N: after size_up, whether the islands fill N ranks evenly. Where they do not, threads
# do better, since they can share an island.
suits_ranks() {
    ((islands == 0 || largest * $1 <= 250000 || (islands % $1 == 0 && largest * islands <= 1020000)))
}
