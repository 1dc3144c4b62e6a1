#!/usr/bin/env bash
# Usage: sbatch --ntasks=N [sbatch's options] jobs/scaling.sbatch strong|weak CONFIG [--ranks 8,16,32] [run's options]
#
# Runs CONFIG on 1, 2, 4... and N ranks, and prints a table. Strong scaling keeps its islands as they
# are; weak scaling gives that many to every rank. A rank has --cpus-per-task threads, or one. The
# runs go in a folder here, and are removed.
#SBATCH --job-name=skerry-scaling
#SBATCH --no-requeue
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

[[ $# -ge 2 && $1 =~ ^(strong|weak)$ ]] || die 2 "scaling.sbatch needs strong or weak, then a CONFIG"
mode=$1
config=$2
shift 2
tasks=${SLURM_NTASKS:-1}
# A few ranks would otherwise take the cores that the rest leave idle.
export SKERRY_THREADS=${SKERRY_THREADS:-${SLURM_CPUS_PER_TASK:-1}}
list=
options=()
settings=()
while (($# > 0)); do
    case $1 in
    --ranks | --set | --seed | --ticks | --plugin)
        (($# > 1)) || die 2 "$1 needs a value"
        set -- "$1=$2" "${@:3}"
        continue
        ;;
    --ranks=*) list=${1#*=} ;;
    --out | --out=* | --quiet) die 2 "scaling.sbatch takes no ${1%%=*}" ;;
    --set=* | --plugin=*) settings+=("$1") options+=("$1") ;;
    *) options+=("$1") ;;
    esac
    shift
done

resolved=$("$skerry" check "$config" ${settings[@]+"${settings[@]}"})
islands=$(awk '/^  "islands"/, /^  }/ { if (/^    "count"/) count = $2 + 0; named += /^ *"name"/ }
    END { print count ? count : named }' <<<"$resolved")
[[ $mode == weak ]] || ((islands > 1)) || die 2 "strong scaling needs a CONFIG with more than one island"

if [[ -z $list ]]; then
    most=$tasks
    [[ $mode == weak ]] || most=$((islands < tasks ? islands : tasks))
    for ((ranks = 1; ranks < most; ranks *= 2)); do
        list+=$ranks,
    done
    list+=$most
fi
[[ $list =~ ^[1-9][0-9]*(,[1-9][0-9]*)*$ ]] || die 2 "--ranks: expected numbers between commas, not \"$list\""
IFS=, read -ra counts <<<"$list"
for ranks in "${counts[@]}"; do
    ((ranks <= tasks)) || die 2 "--ranks: $ranks is more than the job's $tasks tasks"
done

scratch=$(mktemp -d "scaling-$SLURM_JOB_ID-XXXX")
trap 'rm -rf -- "$scratch"' EXIT

# run_on RANKS ISLANDS: leaves what the run said in $scratch/log. Ranks fill as few nodes as they can.
run_on() {
    local place=(-n "$1") size=() status=0
    if [[ ${launcher[0]##*/} == srun ]]; then
        place+=("--nodes=$((($1 * SLURM_JOB_NUM_NODES + tasks - 1) / tasks))")
    fi
    [[ $mode == strong ]] || size=(--set "islands.count=$2")
    "${launcher[@]}" "${place[@]}" "$skerry" run "$config" ${options[@]+"${options[@]}"} \
        ${size[@]+"${size[@]}"} --out "$scratch/run" --force >"$scratch/log" 2>&1 </dev/null || status=$?
    if ((status != 0)); then
        cat "$scratch/log" >&2
        die "$status" "the run on $1 ranks did not finish"
    fi
}

echo "$mode scaling of $config; seconds leave out start-up and checkpoints"
printf '%6s %8s %9s %12s %9s %11s %8s %14s\n' ranks islands seconds "M steps/s" speed-up efficiency waiting "checkpoints(s)"
for ranks in "${counts[@]}"; do
    count=$islands
    [[ $mode == strong ]] || count=$((islands * ranks))
    run_on "$ranks" "$count"
    # The first row's rate a rank is the measure of the rest.
    LC_ALL=C awk -v ranks="$ranks" -v islands="$count" -v first="${counts[0]}" -v kept="$scratch/rate" '
        NF == 5 && $1 ~ /^(islands|migration|waiting|statistics|records)$/ { seconds += $3 }
        NF == 5 && $1 == "waiting" { waiting = $3 }
        NF == 5 && $1 == "checkpoints" { checkpoints = $3 }
        $1 == "finished" { for (i = 2; i <= NF; i++) if ($i == "million") steps = $(i - 1) }
        END {
            if (seconds == 0 || steps == 0) exit 1
            rate = steps / seconds
            if ((getline base < kept) <= 0) { base = rate; print rate > kept }
            printf "%6d %8d %9.2f %12.2f %9.2f %10.1f%% %7.1f%% %14.2f\n", ranks, islands, seconds, rate,
                rate / base, 100 * rate / base * first / ranks, 100 * waiting / seconds, checkpoints
        }' "$scratch/log" || die 2 "the run on $ranks ranks did too little to measure; raise --ticks"
done
