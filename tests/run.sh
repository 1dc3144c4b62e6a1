#!/usr/bin/env bash
# Usage: tests/run.sh [--ci | --long] [pytest's arguments]
#
# Installs what is missing, builds with warnings as errors, and runs the C unit tests and then the
# everyday pytest suites. These flags choose other tests instead:
#
#   --ci    other compilers, the wheel and packages, and the manual's examples
#   --long  the studies, and the cases that the everyday tests only sample
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../jobs/common.sh"

readonly everyday="not long and not ci"
markers=$everyday
pytest_arguments=()
for argument; do
    case $argument in
    --ci) markers="ci and not long" ;;
    --long) markers=long ;;
    -h | --help) usage && exit ;;
    *) pytest_arguments+=("$argument") ;;
    esac
done

cd "$root"
step "system packages" jobs/install.sh --no-python test
# pip uses only one core, so the C side goes on beside it. Ctrl-C would not reach a background job.
step "Python packages" jobs/install.sh test | {
    step build build_preset tests </dev/null
    if [[ $markers == "$everyday" ]]; then
        step "unit tests" ctest --preset tests --parallel "$(cpu_count)" </dev/null
    fi
    cat
}
export SKERRY=$root/build/skerry
# Or, where Python is told to keep no bytecode, each of hundreds of processes compiles the package.
"$python" -m compileall -q analysis/src
# The extra worker fills the time in which others wait for ranks to start, or for Slurm.
step pytest "$python" -m pytest -n 3 --durations 10 -m "$markers" "${pytest_arguments[@]}"
