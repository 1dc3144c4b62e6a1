#!/usr/bin/env bash
# Usage: sbatch --array=0-N [sbatch's options] jobs/sweep.sbatch SWEEP --out DIR [--all] [sweep's options]
#
# Each element of the array runs the task of its number; N is one less than `skerry sweep SWEEP
# --count`. With --all, an array of any size shares out all the tasks; with no --array, the job's
# ranks do. A job stops ahead of the time limit and requeues itself until its work is done.
# A failure, scancel or a STOP file in DIR ends it.
#SBATCH --job-name=skerry-sweep
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

[[ -n ${SLURM_JOB_ID:-} ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
# Slurm runs a copy of this file. The other scripts are beside the original, or with the program.
# shellcheck disable=SC1090
find_jobs() (
    set +eu
    has() { [[ -f $1/slurm_common.sh ]] && echo "$1" && exit; }
    [[ -z $SKERRY_JOBS ]] || has "$SKERRY_JOBS" || exit
    file=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p' | sed -n 1p)
    while [[ $file == *" "* && ! -f $file ]]; do file=${file% *}; done # drops its arguments
    has "$(dirname -- "$(readlink -f -- "$file")")"
    source "${SKERRY_SITE:-/dev/null}" >/dev/null 2>&1
    top=$(readlink -f -- "$(command -v -- "${SKERRY:-skerry}")")
    has "${top%/*/*}/share/skerry/jobs" || has "${top%/*/*}/jobs" ||
        has "$("$top" about 2>/dev/null | sed -n 's/^jobs  *//p')" || has jobs
)
jobs=$(find_jobs) || { echo "cannot find Skerry's jobs folder; set SKERRY_JOBS to it" >&2 && exit 2; }
# shellcheck source=jobs/slurm_common.sh
source "$jobs/slurm_common.sh"

out=
all=false
arguments=()
while (($# > 0)); do
    case $1 in
    --out) out=${2:-} ;;
    --out=*) out=${1#*=} ;;
    --all) all=true && shift && continue ;;
    esac
    arguments+=("$1")
    shift
done
[[ -n $out ]] || die 2 "sweep.sbatch needs --out DIR"

# This job has the tasks first, first + step, and so on; or the first alone, if step is 0.
first=0 step=1 choice=()
stop_files=("$out/STOP")
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]] && $all; then
    step=$SLURM_ARRAY_TASK_COUNT
    first=$((SLURM_ARRAY_TASK_ID - ${SLURM_ARRAY_TASK_MIN:?}))
    ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 == step)) ||
        die 2 "--all needs an array without gaps, such as --array=0-$((step - 1))"
    choice=(--part "$first/$step")
elif [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    first=$SLURM_ARRAY_TASK_ID step=0 choice=(--task "$SLURM_ARRAY_TASK_ID")
    stop_files+=("$out/STOP-$first")
fi

stop_records() {
    [[ -f $out/runs.csv ]] || return 0
    local folder
    awk -F, -v first="$first" -v step="$step" 'NR > 1 && (step ? $1 % step : $1) == first { print $2 }' \
        <"$out/runs.csv" | while IFS= read -r folder; do printf '%s\0' "$out/$folder/.stopped"; done
}

launch "$out" sweep ${choice[@]+"${choice[@]}"} "${arguments[@]}"
for file in "${stop_files[@]}"; do
    [[ ! -e $file ]] || stopped_by_hand=true
done
conclude
