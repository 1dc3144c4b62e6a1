#!/usr/bin/env bash
# Usage: sbatch --array=0-N [sbatch's options] jobs/sweep.sbatch SWEEP --out DIR [sweep's options]
#
# Each element of the array runs the task of its number; N is one less than `skerry sweep SWEEP
# --count`. With no --array, the job's ranks share all the tasks. A job stops ahead of the time limit
# and requeues itself until its work is done. A failure, scancel or a STOP file in DIR ends it.
#SBATCH --job-name=skerry-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

[[ -n ${SLURM_JOB_ID:-} ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
# Slurm runs a copy of this file, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\.sbatch\).*/\1/p' | sed -n 1p)
common=$(dirname -- "$(readlink -f -- "${script:-$0}")")/slurm_common.sh
[[ -f $common ]] || { echo "a copy of this script must end in .sbatch and stay in jobs/" >&2 && exit 2; }
# shellcheck source=jobs/slurm_common.sh
source "$common"

out=
arguments=("$@")
while (($# > 0)); do
    case $1 in
    --out) out=${2:-} ;;
    --out=*) out=${1#*=} ;;
    esac
    shift
done
[[ -n $out ]] || die 2 "sweep.sbatch needs --out DIR"

task=${SLURM_ARRAY_TASK_ID:-}
status=0
launch "$out/STOP${task:+-$task}" sweep "${arguments[@]}" ${task:+--task "$task"} || status=$?

# Whether the user stopped the sweep, or one of this job's runs.
stopped_by_hand() {
    [[ -e $out/STOP || -e $out/STOP-$task ]] && return
    local number folder
    while IFS=, read -r number folder _; do
        if [[ $number == "${task:-$number}" ]] && grep -qs STOP "$out/$folder/.stopped"; then
            return 0
        fi
    done <"$out/runs.csv"
    return 1
}

if ((status == 75)) && ! stopped_by_hand; then
    requeue
fi
exit "$status"
