#!/usr/bin/env bash
# Usage: jobs/install.sh [--dry-run] [--no-python] [SET]...
#
# Installs what is missing: programs and C libraries through apt, on Debian and Ubuntu, and the
# Python package into .venv. What modules or conda already provide is left alone.
#
#   run          to build, run and draw reports (always included)
#   test         for tests/run.sh
#   lint         for tests/lint.sh
#   --dry-run    print the missing system packages, and change nothing
#   --no-python  install only the system packages
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# Pinned, because a new release brings new findings to code that has not changed.
readonly linters=("ruff==0.17.*" "mypy==2.5.*" "mkdocs==1.6.*" "mkdocs-material==9.8.*"
    "mkdocstrings==1.0.*" "mkdocstrings-python==2.0.*")
readonly service_policy=/usr/sbin/policy-rc.d

missing=()

# need PACKAGE PROBE...: asks for a package unless the probe succeeds. Probes look for the thing
# itself rather than in dpkg's records, so that it may come from anywhere.
need() {
    if ! "${@:2}" >/dev/null 2>&1 && ! is_missing "$1"; then
        missing+=("$1")
    fi
}

is_missing() {
    [[ " ${missing[*]-} " == *" $1 "* ]]
}

have_daemon() {
    have "$1" || [[ -x /usr/sbin/$1 ]]
}

# have_header HEADER [COMPILER]
have_header() {
    local compiler
    read -ra compiler <<<"${2:-${CC:-cc}}"
    "${compiler[@]}" -E -x c - <<<"#include <$1>"
}

have_xxhash() {
    pkg-config --exists libxxhash || have_header xxhash.h
}

have_parallel_hdf5() {
    have h5pcc || have h5pcc.openmpi || h5cc -showconfig | grep -E 'Parallel HDF5: *(yes|ON)'
}

have_serial_hdf5() {
    # conda's pkg-config does not see Debian's.
    [[ -e /usr/include/hdf5/serial/hdf5.h ]] || pkg-config --exists hdf5-serial ||
        h5cc -showconfig | grep -E 'Parallel HDF5: *(no|OFF)'
}

have_chromium() {
    have chromium || have google-chrome
}

need_to_run() {
    need gcc have_header stddef.h
    need libc6-dev have_header stdio.h
    if have_header stddef.h >/dev/null 2>&1; then
        need libomp-dev have_header omp.h # for clang; gcc brings its own
    fi
    need make have make
    need cmake have cmake
    need pkg-config have pkg-config
    need libopenmpi-dev have mpicc
    need openmpi-bin have mpirun
    need libhdf5-openmpi-dev have_parallel_hdf5
    need libcjson-dev pkg-config --exists libcjson
    need libxxhash-dev have_xxhash
    need python3-venv python3 -c 'import ensurepip, venv'
}

need_to_test() {
    need libcunit1-dev pkg-config --exists cunit
    need clang have clang
    need libomp-dev have_header omp.h clang
    need libhdf5-dev have_serial_hdf5
    need debootstrap have_daemon debootstrap
    need netcdf-bin have ncdump
    need hdf5-tools have h5dump
    need plink1.9 have plink1.9
    need iproute2 have ip
    need git have git
    need dpkg-dev have dpkg-shlibdeps
    need file have file
    need mandoc have mandoc
    need munge have_daemon munged
    need slurmctld have_daemon slurmctld
    need slurmd have_daemon slurmd
    need slurm-client have sbatch
    if [[ $(uname -m) == x86_64 ]]; then
        need qemu-user have qemu-aarch64
        need gcc-aarch64-linux-gnu have aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross have_header stdio.h aarch64-linux-gnu-gcc
    fi
    # Ubuntu's chromium is only a stub that fetches a snap.
    if grep -qsx ID=debian /etc/os-release; then
        need chromium have_chromium
    fi
}

need_to_lint() {
    need libcunit1-dev pkg-config --exists cunit
    need clang-format have clang-format
    need clang-tidy have clang-tidy
    need libomp-dev have_header omp.h clang
    need shellcheck have shellcheck
    need eslint have eslint
    need node-typescript have tsc
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

can_be_root() {
    # Without a terminal sudo cannot ask for a password, and says so at once.
    ((EUID == 0)) || { have sudo && sudo true; }
}

apt_get() {
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -q -y -o DPkg::Lock::Timeout=600 "$@" </dev/null
}

apt_install() {
    local install=(install --no-install-recommends "${missing[@]}")
    # Absent or stale lists show as a failure to fetch, before anything has been changed.
    if ! apt_get "${install[@]}" --download-only 2>/dev/null; then
        say "Updating apt's package lists"
        # One broken source fails the update, and may have nothing that we need.
        apt_get update || true
    fi
    apt_get "${install[@]}"
}

# The tests run a private Slurm cluster; the machine's own should neither start now nor at boot.
apt_install_without_services() (
    if [[ ! -e $service_policy ]]; then
        trap 'as_root rm -f "$service_policy"' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$service_policy" || exit
    fi
    apt_install || exit
    for service in munge slurmctld slurmd; do
        if is_missing "$service" && have systemctl; then
            quietly as_root systemctl disable "$service" || true
        fi
    done
)

install_packages() {
    local installer=apt_install
    if ! have apt-get || [[ ! -e /etc/debian_version ]]; then
        die 1 "this is not Debian or Ubuntu. With your package manager, modules or conda," \
            "provide what Debian calls: ${missing[*]}"
    fi
    say "Installing with apt: ${missing[*]}"
    if ! can_be_root; then
        die 1 "that takes root or sudo. Load them from modules or conda, or have an" \
            "administrator run: apt-get install ${missing[*]}"
    fi
    if is_missing munge || is_missing slurmctld || is_missing slurmd; then
        installer=apt_install_without_services
    fi
    "$installer" || die 1 "apt could not install: ${missing[*]}"
}

# python_packages SET: the names of what it asks of pip, on one line.
python_packages() {
    local list=$1
    case $1 in
    lint) echo "${linters[*]}" && return ;;
    run) list=dependencies ;;
    esac
    sed -n "/^$list = \[/,/^]/ s/^ *\"\([A-Za-z0-9_.-]*\).*/\1/p" "$root/analysis/pyproject.toml" |
        paste -sd ' '
}

# pip_install SET ARGUMENT...: does nothing if it was done for the same pyproject.toml and
# arguments. These hold the project's path, so a moved clone is installed again.
pip_install() {
    local stamp=$venv/installed-$1 wanted
    wanted="$(cksum <"$root/analysis/pyproject.toml") ${*:2}"
    if [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; then
        return
    fi
    say "Installing with pip, into $venv: $(python_packages "$1")"
    quietly "$python" -m pip install --disable-pip-version-check "${@:2}" ||
        die 1 "pip could not install: ${*:2}"
    printf '%s\n' "$wanted" >"$stamp"
}

install_python() {
    # Two scripts started at once take turns. Some file systems have no locks.
    exec 9<"$root"
    flock 9 2>/dev/null || true
    # Also true of an environment left half made, or whose interpreter has since been upgraded.
    if ! "$python" -c 'import pip' 2>/dev/null; then
        quietly python3 -m venv --clear "$venv" || die 1 "could not create $venv"
    fi
    pip_install run --editable "$root/analysis"
    if $for_test || $for_lint; then
        pip_install test --editable "$root/analysis[test]"
    fi
    if $for_lint; then
        pip_install lint "${linters[@]}"
    fi
}

dry_run=false with_python=true for_test=false for_lint=false
for argument; do
    case $argument in
    run) ;;
    test) for_test=true ;;
    lint) for_lint=true ;;
    --dry-run) dry_run=true ;;
    --no-python) with_python=false ;;
    -h | --help) usage && exit ;;
    *) die 2 "unknown argument '$argument'; expected run, test, lint, --dry-run or --no-python" ;;
    esac
done

need_to_run
if $for_test; then
    need_to_test
fi
if $for_lint; then
    need_to_lint
fi
if $dry_run; then
    echo "${missing[*]-}"
    exit
fi
if ((${#missing[@]} > 0)); then
    install_packages
fi
if $with_python; then
    install_python
fi
