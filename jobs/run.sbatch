#!/usr/bin/env bash
# Usage: sbatch [sbatch's options] jobs/run.sbatch CONFIG --out DIR [run's options]
#
# Starts the run, or resumes it if DIR holds one. It stops ahead of the time limit and requeues
# itself until the run is done. A failure, scancel or a STOP file in DIR ends it.
#SBATCH --job-name=skerry
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

[[ -n ${SLURM_JOB_ID:-} ]] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
# Slurm runs a copy of this file, so ask it where the original is.
script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\.sbatch\).*/\1/p' | head -n 1)
common=$(dirname -- "$(readlink -f -- "${script:-$0}")")/slurm_common.sh
[[ -f $common ]] || { echo "a copy of this script must end in .sbatch and stay in jobs/" >&2 && exit 2; }
# shellcheck source=jobs/slurm_common.sh
source "$common"

out=
replace=false
resume_options=()
arguments=("$@")
while (($# > 0)); do
    case $1 in
    --out) out=${2:-} ;;
    --out=*) out=${1#*=} ;;
    --ticks | --max-wall) resume_options+=("$1" "${2:-}") ;;
    --ticks=* | --max-wall=* | --quiet) resume_options+=("$1") ;;
    --force) replace=true ;;
    esac
    shift
done
[[ -n $out ]] || die 2 "run.sbatch needs --out DIR, so that a requeued job can find its run"

# --force is for the job's first start alone: after that, the run in DIR is its own.
status=0
if [[ ! -e $out/config.json || ! -e $out/.lock ]] || { $replace && ((${SLURM_RESTART_COUNT:-0} == 0)); }; then
    launch "$out/STOP" run "${arguments[@]}" || status=$?
else
    echo "$out holds a run, so it goes on with the config stored there"
    launch "$out/STOP" resume "$out" ${resume_options[@]+"${resume_options[@]}"} || status=$?
fi

# A stop always comes after some ticks were run and saved, so requeueing cannot go round for ever.
if ((status == 75)) && { $warned || ! grep -qs STOP "$out/.stopped"; }; then
    requeue
fi
exit "$status"
