#!/usr/bin/env bash
# Usage: tests/tools/record_digests.sh
#
# Writes tests/scenarios/digests.txt from build/skerry. Run it for a new scenario, or after raising
# SK_MODEL_VERSION.
set -euo pipefail
cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.."
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT

{
    echo "# Where each scenario ends, on any machine. Written by tests/tools/record_digests.sh."
    sed -n 's/.*SK_MODEL_VERSION = \([0-9]*\).*/model_version \1/p' src/world/model.h
    for scenario in tests/scenarios/*.json; do
        build/skerry run "$scenario" --out "$scratch/run" --force --quiet
        echo "$(basename "$scenario" .json) $(build/skerry inspect "$scratch/run" | sed -n 's/^digest *//p')"
    done
} >"$scratch/digests.txt"
cp "$scratch/digests.txt" tests/scenarios/digests.txt
