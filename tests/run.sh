#!/usr/bin/env bash
# Usage: tests/run.sh [--long] [pytest's arguments]
#
# Installs what is missing, builds with warnings as errors, and runs the C unit tests and then the
# pytest suites. With --long it runs the long studies instead of the everyday pytest suites.
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../jobs/common.sh"

markers="not long"
pytest_arguments=()
for argument; do
    case $argument in
    --long) markers=long ;;
    -h | --help) usage && exit ;;
    *) pytest_arguments+=("$argument") ;;
    esac
done

cd "$root"
step install jobs/install.sh test
step build build_preset tests
step "unit tests" ctest --preset tests --parallel "$(cpu_count)"
export SKERRY=$root/build/skerry
step pytest "$python" -m pytest -n 2 --durations 10 -m "$markers" "${pytest_arguments[@]}"
