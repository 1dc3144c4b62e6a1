#!/usr/bin/env bash
# Usage: sbatch [sbatch's options] jobs/run.sbatch CONFIG --out DIR [run's options]
#
# Starts the run, or resumes it if DIR holds this very experiment. It stops ahead of the time limit
# and requeues itself until the run is done. A failure, scancel or a STOP file in DIR ends it.
# If the islands are too few or unequal for the job's tasks, each node gets one rank, with threads.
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
config=
settings=()
plugins=()
threads=${SKERRY_THREADS:-}
how=(--resume)
resume_options=()
arguments=("$@")
while (($# > 0)); do
    case $1 in
    --out | --set | --seed | --ticks | --from | --max-wall | --threads | --plugin)
        set -- "$1=${2:-}" "${@:3}"
        continue
        ;;
    --out=*) out=${1#*=} ;;
    --set=*) settings+=("$1") ;;
    --plugin=*) plugins+=("$1") resume_options+=("$1") ;;
    --threads=*) threads=${1#*=} resume_options+=("$1") ;;
    --max-wall=* | --quiet) resume_options+=("$1") ;;
    --force) how=() ;;
    [!-]*) config=$1 ;;
    esac
    shift
done
[[ -n $out ]] || die 2 "run.sbatch needs --out DIR, so that a requeued job can find its run"

stop_records() {
    printf '%s\0' "$out/.stopped"
}

# prefer_threads CONFIG [--set=PATH=VALUE]...: leaves alone a count of threads that the user chose,
# and a job whose nodes have unlike numbers of CPUs.
prefer_threads() {
    local tasks=${SLURM_NTASKS:-1} nodes=$SLURM_JOB_NUM_NODES cpus=${SLURM_JOB_CPUS_PER_NODE%%(*}
    local islands largest
    [[ -z $threads${OMP_NUM_THREADS:-} && ${launcher[0]##*/} == srun ]] || return 0
    [[ $SLURM_JOB_CPUS_PER_NODE != *,* ]] && ((tasks > nodes)) &&
        size_up "$skerry" "$@" ${plugins[@]+"${plugins[@]}"} || return 0
    suits_ranks "$tasks" && return
    echo "the islands would not fill $tasks ranks evenly, so each node has one rank with $cpus CPUs"
    export SLURM_CPUS_PER_TASK=$cpus SRUN_CPUS_PER_TASK=$cpus SLURM_NTASKS_PER_NODE=1
    unset SLURM_TRES_PER_TASK
    launcher+=("--nodes=$nodes" "--ntasks=$nodes" --ntasks-per-node=1)
}

# Once this job has worked on the run, it needs its config, parent and --force no more, and the
# files may have changed while it waited in the queue.
if ((${SLURM_RESTART_COUNT:-0} > 0)) && grep -qs " in Slurm job $SLURM_JOB_ID\$" -- "$out/run.log"; then
    prefer_threads "$out/config.json"
    launch "$out" resume ${resume_options[@]+"${resume_options[@]}"} -- "$out"
else
    prefer_threads "$config" ${settings[@]+"${settings[@]}"}
    launch "$out" run ${how[@]+"${how[@]}"} "${arguments[@]}"
fi
conclude
