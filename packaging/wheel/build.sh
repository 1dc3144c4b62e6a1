#!/usr/bin/env bash
# Usage: packaging/wheel/build.sh OUT [SOURCE [options of pip wheel]]
#
# Builds, in the folder OUT, a wheel that needs only Python and a C library as new as this machine's.
# SOURCE is a folder or a git URL, and by default this checkout.
#
# It needs Debian or Ubuntu with gcc, libhdf5-dev, libcjson-dev and libxxhash-dev; and, in the
# active Python environment, auditwheel and patchelf.
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../../jobs/common.sh"

case ${1-} in
-h | --help) usage && exit ;;
"") usage >&2 && exit 2 ;;
esac
[[ -e /etc/debian_version ]] || die 1 "this takes the libraries and their licences from Debian or Ubuntu"
{ have auditwheel && have patchelf; } || die 1 "in a virtual environment, run: pip install auditwheel patchelf"

plain=$(mktemp -d)
trap 'rm -rf -- "$plain"' EXIT
python3 -m pip wheel --no-deps --no-cache-dir --config-settings cmake.define.SKERRY_BUNDLE=ON \
    --wheel-dir "$plain" "${@:3}" "${2:-$root}"
quietly auditwheel repair --wheel-dir "$plain/repaired" "$plain"/*.whl
mkdir -p -- "$1"
mv -v -- "$plain"/repaired/*.whl "$1"
