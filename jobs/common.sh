# shellcheck shell=bash
# What the project's scripts share: where things are, messages, timed steps and builds. Source it.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
venv=$root/.venv
# shellcheck disable=SC2034  # for the scripts that source this one
python=$venv/bin/python

say() {
    printf '%s\n' "$*" >&2
}

# die STATUS MESSAGE
die() {
    say "${0##*/}: ${*:2}"
    exit "$1"
}

have() {
    command -v -- "$1" >/dev/null
}

# Prints the comment that opens the running script.
usage() {
    sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0"
}

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    if ((status != 0)); then
        say "$output"
    fi
    return "$status"
}

# step NAME COMMAND...: runs the command under a heading, and says how long it took.
# Bash ignores `set -e` in here, so a function given as COMMAND must chain its commands with &&.
step() {
    local name=$1 start=$SECONDS status=0 outcome=ok
    echo "== $name"
    "${@:2}" || status=$?
    if ((status != 0)); then
        outcome=FAILED
    fi
    echo "== $name: $outcome, $((SECONDS - start)) s"
    return "$status"
}

cpu_count() {
    # nproc would otherwise answer with these, which clusters often set to 1.
    env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}

# Configures and builds one preset of CMakePresets.json.
build_preset() (
    cd "$root" &&
        quietly cmake --preset "$1" &&
        quietly cmake --build --preset "$1" --parallel "$(cpu_count)"
)
