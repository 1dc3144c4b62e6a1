#!/usr/bin/env bash
# Usage: sbatch [sbatch's options] jobs/run.sbatch CONFIG --out DIR [run's options]
#
# Starts the run, or resumes it if DIR holds this very experiment. It stops ahead of the time limit
# and requeues itself until the run is done. A failure, scancel or a STOP file in DIR ends it.
#SBATCH --job-name=skerry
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
how=(--resume)
resume_options=()
arguments=("$@")
while (($# > 0)); do
    case $1 in
    --out) out=${2:-} ;;
    --out=*) out=${1#*=} ;;
    --max-wall) resume_options+=("$1" "${2:-}") ;;
    --max-wall=* | --quiet) resume_options+=("$1") ;;
    --force) how=() ;;
    esac
    shift
done
[[ -n $out ]] || die 2 "run.sbatch needs --out DIR, so that a requeued job can find its run"

stop_records() {
    printf '%s\0' "$out/.stopped"
}

# Once this job has worked on the run, it needs its config, parent and --force no more, and the
# files may have changed while it waited in the queue.
if ((${SLURM_RESTART_COUNT:-0} > 0)) && grep -qs " in Slurm job $SLURM_JOB_ID\$" -- "$out/run.log"; then
    launch "$out" resume ${resume_options[@]+"${resume_options[@]}"} -- "$out"
else
    launch "$out" run ${how[@]+"${how[@]}"} "${arguments[@]}"
fi
conclude
