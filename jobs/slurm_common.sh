# shellcheck shell=bash
# What the Slurm scripts share: the site's settings, the program, launching and requeueing. Source it.

jobs=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd -P)

# shellcheck source=jobs/program.sh
source "$jobs/program.sh"

# die STATUS MESSAGE
die() {
    printf 'skerry: error: %s\n' "${*:2}" >&2
    exit "$1"
}

# Otherwise the ranks would get only what `sbatch --export` named, and nothing that the site sets.
export SLURM_EXPORT_ENV=ALL

launcher=()
set +eu # module systems are not written for these
# shellcheck source=jobs/site.sh
source "${SKERRY_SITE:-$jobs/site.sh}" || die 1 "the site settings in ${SKERRY_SITE:-$jobs/site.sh} failed"
set -eu

if [[ -n ${SKERRY:-} ]]; then
    skerry=$(command -v -- "$SKERRY") || die 2 "SKERRY is set to $SKERRY, which is not a program"
else
    # On the PATH, built in this checkout, or installed with these scripts; with MPI if any has it.
    skerry=
    for candidate in skerry "$jobs/../build/skerry" "$jobs/../../../bin/skerry"; do
        candidate=$(command -v "$candidate") || continue
        built_without_mpi "$candidate" || { skerry=$candidate && break; }
        skerry=${skerry:-$candidate}
    done
    [[ -n $skerry ]] || die 2 "skerry is neither on the PATH nor built in ${jobs%/*}/build"
fi

if built_without_mpi "$skerry"; then
    ((${SLURM_NTASKS:-1} == 1)) ||
        die 2 "$skerry was built without MPI; ask for one task (for a sweep, in each element of an --array), or set SKERRY to a build with MPI"
    launcher=(srun --ntasks=1)
fi
if ((${#launcher[@]} == 0)); then
    # MPICH and its kin all have this library, and speak PMI-2 where Open MPI speaks PMIx.
    protocol=pmix
    [[ $(ldd "$skerry" 2>&1) != *libmpi@(.so.12|ch)* ]] || protocol=pmi2
    launcher=(mpirun)
    if [[ $(srun --mpi=list 2>&1) == *$protocol* ]]; then
        launcher=(srun "--mpi=$protocol")
    fi
fi

if [[ ${launcher[0]##*/} != srun ]]; then
    # mpirun would bind each of one or two ranks to a single core, whatever the job has.
    if ((${SLURM_CPUS_ON_NODE:-1} * ${SLURM_JOB_NUM_NODES:-1} > ${SLURM_NTASKS:-1})); then
        export OMPI_MCA_hwloc_base_binding_policy=${OMPI_MCA_hwloc_base_binding_policy-none}
        export PRTE_MCA_hwloc_default_binding_policy=${PRTE_MCA_hwloc_default_binding_policy-none}
    fi
elif [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then
    export SRUN_CPUS_PER_TASK=${SRUN_CPUS_PER_TASK:-$SLURM_CPUS_PER_TASK} # Slurm 22.05 does not pass it on
fi

status=0
terminated=false
stopped_by_hand=false

# Describes each stop that a STOP file caused, so that a new one shows. The caller's `stop_records`
# prints the names of its runs' .stopped files, each ended by a zero byte.
stops_by_hand() {
    stop_records | xargs -0r grep -lsZ STOP -- | xargs -0r stat -c '%i %y' -- || true
}

# launch DIR ARGUMENTS...: runs skerry on the job's ranks, and sets the three variables above.
# A signal to this shell is passed on as a file, which works under every launcher and cannot kill a
# rank that is still starting. A kill may leave the file behind, so only this job looks for it.
launch() {
    local folder=$1 child before
    [[ $folder == /* ]] || folder=$PWD/$folder
    export SKERRY_STOP_FILE=$folder/.stop-job-$SLURM_JOB_ID
    [[ ! -e $SKERRY_STOP_FILE ]] || rm -f -- "$SKERRY_STOP_FILE"
    trap 'mkdir -p -- "$folder" && : >"$SKERRY_STOP_FILE"' USR1
    trap 'terminated=true; mkdir -p -- "$folder" && : >"$SKERRY_STOP_FILE"' TERM
    before=$(stops_by_hand)
    "${launcher[@]}" "$skerry" "${@:2}" &
    child=$!
    # A trap cuts `wait` short, so only a wait that began after the child ended has its status.
    while kill -0 "$child" 2>/dev/null; do
        wait "$child" || true
    done
    wait "$child" || status=$?
    trap '' USR1 TERM
    [[ ! -e $SKERRY_STOP_FILE ]] || rm -f -- "$SKERRY_STOP_FILE"
    if [[ -n $(comm -13 <(sort <<<"$before") <(stops_by_hand | sort)) ]]; then
        stopped_by_hand=true
    fi
}

# Ends the job, or puts it back in the queue if it stopped early and nobody told it to. That cannot
# go round for ever, since a stop for the time limit comes after some ticks were run and saved.
conclude() {
    local job=$SLURM_JOB_ID
    if [[ -n ${SLURM_ARRAY_JOB_ID:-} ]]; then
        job=${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID:-}
    fi
    if $stopped_by_hand && $terminated; then
        scancel "$job" || true # or a pre-emption would bring it back, with its STOP file used up
    fi
    if ((status != 75)) || $stopped_by_hand || $terminated; then
        exit "$status"
    fi
    # It may be being cancelled, or Slurm may be requeueing it already.
    [[ $(scontrol show job "$job") == *JobState=RUNNING* ]] || exit 75
    echo "requeueing job $job"
    scontrol requeue "$job" || die 75 "this cluster will not requeue the job; submit it again to go on"
    exit 0
}
