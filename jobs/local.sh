#!/usr/bin/env bash
# Usage: jobs/local.sh [CONFIG] [options of skerry run]
#
# Runs an experiment on this machine: installs what is missing, builds, runs under mpirun, and
# draws report.html in the run's folder. CONFIG defaults to configs/galapagos.json.
# An installed copy installs and builds nothing, and draws with the python3 on the PATH.
# A program that was built without MPI, as pip's is, runs alone.
#
#   --out DIR         the run's folder (default: a new one under ./runs)
#   --seed N          in place of the config's seed
#   --ticks N         the tick to end at
#   --set PATH=VALUE  change one setting; may be repeated
#   --threads N       for each rank (default: the cores that no other rank has)
#   --plugin FILE     load a plugin; may be repeated
#   `skerry run --help` lists the rest.
#
#   SKERRY_RANKS      how many ranks (default: one a core, or just one if islands are few or unequal)
#   SKERRY            a program to run, in place of building one
#
# Ctrl-C stops the run with a checkpoint, or at once during set-up; a second one does not wait.
# The exit status is the run's: 0 finished, 1 failed, 2 bad input, 75 stopped and resumable.
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=jobs/program.sh
source "$root/jobs/program.sh"

config="" out="" options=() settings=() plugins=() threads=${SKERRY_THREADS-} interrupts=0

# note_option NAME VALUE: keeps what this script must know too.
note_option() {
    case $1 in
    --out) out=$2 ;;
    --set) settings+=(--set "$2") ;;
    --plugin) settings+=(--plugin "$2") plugins+=(--plugin "$2") ;;
    --threads) threads=$2 ;;
    esac
}

parse_arguments() {
    while (($# > 0)); do
        case $1 in
        -h | --help) usage && exit ;;
        --out | --set | --seed | --ticks | --from | --max-wall | --threads | --plugin)
            [[ -n ${2-} ]] || die 2 "$1 needs a value"
            note_option "$1" "$2"
            options+=("$1" "$2")
            shift
            ;;
        --*=*)
            note_option "${1%%=*}" "${1#*=}"
            options+=("$1")
            ;;
        -*) options+=("$1") ;;
        *)
            if [[ -z $config ]]; then
                config=$1
            else
                options+=("$1")
            fi
            ;;
        esac
        shift
    done
}

build() (
    say "Building $root/build/skerry"
    quietly cmake -S "$root" -B "$root/build" &&
        quietly cmake --build "$root/build" --target skerry --parallel "$(cpu_count)"
)

# The working folder may be someone else's run, so Python takes no module from it.
can_report() {
    "$python" -c 'import sys; sys.path[:] = filter(None, sys.path)
import importlib.metadata as installed; installed.version("skerry")' 2>/dev/null
}

# Names a folder, but leaves it to the run to create, which it does only if its input is good.
new_folder() {
    local name=${config##*/} folder
    folder=runs/${name%.json}-$(date +%Y%m%d-%H%M%S)
    if [[ -e $folder ]]; then
        folder+=-$$
    fi
    echo "$folder"
}

# ranks_for CORES THREADS: after size_up.
ranks_for() {
    local count=$(($1 > $2 ? $1 / $2 : 1))
    echo $((islands > 0 && islands < count ? islands : count))
}

choose_ranks() {
    local cores islands largest most=${OMP_NUM_THREADS:-${SLURM_CPUS_PER_TASK-}}
    cores=$(free_cores "$skerry")
    if ! size_up "$skerry" "$config" ${settings[@]+"${settings[@]}"}; then
        echo 1
    elif [[ $threads =~ ^[1-9][0-9]*$ ]]; then
        ranks_for "$cores" "$threads"
    elif suits_ranks "$cores"; then
        echo "$cores"
    elif [[ $most =~ ^[1-9][0-9]* ]]; then # a lone rank would take no more threads than that
        ranks_for "$cores" "${BASH_REMATCH[0]}"
    else
        echo 1
    fi
}

# Each setting yields to the user's own.
set_up_mpi() {
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    # Shared memory alone: start-up takes half as long.
    export OMPI_MCA_pml=${OMPI_MCA_pml-ob1} OMPI_MCA_btl=${OMPI_MCA_btl-self,vader}
    # The run says why it failed; mpirun would add a page about it (version 5 does regardless).
    export OMPI_MCA_orte_execute_quiet=${OMPI_MCA_orte_execute_quiet-1}
}

# On a Ctrl-C of its own, mpirun kills the ranks after odls_base_sigkill_timeout, checkpoint or
# not, and a longer timeout delays every unsuccessful exit by twice as much. So mpirun gets its own
# process group, out of the terminal's reach, and is sent USR2, which it only passes on.
# shellcheck disable=SC2317  # reached through trap
interrupt() {
    local signal=TERM
    if ((interrupts++ == 0)); then
        signal=USR2
    elif ((${#mpirun[@]} == 0)); then
        signal=KILL # the program itself would wait for its checkpoint
    fi
    kill -s "$signal" "$launcher" 2>/dev/null || true
}

launch() {
    local status=0
    set -m
    ${mpirun[@]+"${mpirun[@]}"} "$@" </dev/null &
    launcher=$!
    set +m
    trap interrupt INT TERM HUP USR1
    # A signal ends `wait` early.
    while kill -0 "$launcher" 2>/dev/null; do
        wait "$launcher" || true
    done
    wait "$launcher" || status=$?
    trap - INT TERM HUP USR1
    return "$status"
}

parse_arguments "$@"
config=${config:-$root/configs/galapagos.json}
ranks=${SKERRY_RANKS-}
[[ $ranks =~ ^([1-9][0-9]*)?$ ]] || die 2 "SKERRY_RANKS must be 1 or more, not '$ranks'"

if [[ -e $root/CMakeLists.txt ]]; then
    "$root/jobs/install.sh" run
    skerry=${SKERRY:-$root/build/skerry}
    if [[ -z ${SKERRY-} ]]; then
        build || die 1 "the build failed"
    fi
else
    skerry=${SKERRY:-${root%/*/*}/bin/skerry} python=${SKERRY_PYTHON:-python3}
fi
have "$skerry" || die 2 "cannot run $skerry"
mpirun=()
if ! built_without_mpi "$skerry"; then
    set_up_mpi
    if [[ -z $ranks ]]; then
        ranks=$(choose_ranks)
    fi
    # Binding would put two runs at once on the same cores, and keep threads from the idle ones.
    mpirun=(mpirun --oversubscribe --bind-to none -n "$ranks")
elif ((${ranks:-1} > 1)); then
    die 2 "$skerry was built without MPI; for $ranks ranks, set SKERRY to a build with it"
fi
if [[ -z $out ]]; then
    out=$(new_folder)
    options+=(--out "$out")
fi

status=0
launch "$skerry" run "$config" "${options[@]}" || status=$?
if ((status == 75)) && [[ ! -e $out/.stopped ]]; then
    exit 75 # it quit during set-up, so there is nothing to draw
elif ((status == 0 || status == 75)) && ! can_report && [[ ! -e $root/analysis/pyproject.toml ]]; then
    say "For a report, where pip installed Skerry: $(printf 'skerry report %q' "$out")"
elif ((status == 0 || status == 75)) && ! can_report; then
    say "For a report, in a Python virtual environment:"
    say "    $(printf 'pip install %q && python3 -m skerry report %q' "$root/analysis" "$out")"
elif ((status == 75 && interrupts > 0)); then
    say "For a report of the run so far: $(printf '%q -m skerry report %q' "$python" "$out")"
elif ((status == 0 || status == 75)); then
    SKERRY_PYTHON=$python "$skerry" report "$out" ${plugins[@]+"${plugins[@]}"} ||
        die 1 "the run is safe in $out, but its report could not be drawn"
elif ((status > 2 && ${#mpirun[@]} > 0)); then
    say "mpirun ended with status $status; OMPI_MCA_orte_execute_quiet=0 lets it say more"
fi
exit "$status"
