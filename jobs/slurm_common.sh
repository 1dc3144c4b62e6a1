# shellcheck shell=bash
# What the Slurm scripts share: the site's settings, the program, launching and requeueing. Source it.

jobs=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd -P)

# die STATUS MESSAGE
die() {
    printf 'skerry: error: %s\n' "${*:2}" >&2
    exit "$1"
}

launcher=()
set +eu # module systems are not written for these
# shellcheck source=jobs/site.sh
source "${SKERRY_SITE:-$jobs/site.sh}" || die 1 "the site settings in ${SKERRY_SITE:-$jobs/site.sh} failed"
set -eu

if [[ -n ${SKERRY:-} ]]; then
    skerry=$(command -v -- "$SKERRY") || die 2 "SKERRY is set to $SKERRY, which is not a program"
else
    # On the PATH, built in this checkout, or installed with these scripts.
    skerry=$(command -v skerry || command -v "$jobs/../build/skerry" || command -v "$jobs/../../../bin/skerry") ||
        die 2 "skerry is neither on the PATH nor built in ${jobs%/*}/build"
fi

if ((${#launcher[@]} == 0)); then
    launcher=(mpirun)
    if [[ $(srun --mpi=list 2>&1) == *pmix* ]]; then
        launcher=(srun --mpi=pmix)
    fi
fi

# Set when USR1 reaches this shell alone (sbatch --signal=B:USR1, scancel --batch), or TERM does.
warned=false
terminated=false

# launch STOP_FILE ARGUMENTS...: runs skerry on the job's ranks, and returns its status.
# A signal to this shell is passed on as the stop file, which works under every launcher and cannot
# kill a rank that is still starting.
launch() {
    local stop_file=$1 child status
    trap 'warned=true; mkdir -p -- "${stop_file%/*}" && : >"$stop_file"' USR1
    trap 'terminated=true; mkdir -p -- "${stop_file%/*}" && : >"$stop_file"' TERM
    "${launcher[@]}" "$skerry" "${@:2}" &
    child=$!
    # A trap cuts `wait` short, so only a wait that began after the child ended has its status.
    while kill -0 "$child" 2>/dev/null; do
        wait "$child" || true
    done
    status=0
    wait "$child" || status=$?
    trap '' USR1 TERM
    if $warned || $terminated; then
        rm -f -- "$stop_file"
    fi
    return "$status"
}

# Puts this job back in the queue, unless it is being cancelled or Slurm is requeueing it already.
requeue() {
    local about
    about=$(scontrol show job "$SLURM_JOB_ID")
    if $terminated || [[ $about != *JobState=RUNNING* ]]; then
        exit 75
    fi
    local job=$SLURM_JOB_ID
    if [[ -n ${SLURM_ARRAY_JOB_ID:-} ]]; then
        job=${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID:-}
    fi
    echo "requeueing job $job"
    scontrol requeue "$job" || die 75 "this cluster will not requeue the job; submit it again to go on"
    exit 0
}
