#!/usr/bin/env bash
# Usage: tests/sanitize.sh [pytest's arguments]
#
# Builds with AddressSanitizer and UndefinedBehaviorSanitizer in build-sanitize, and runs the C
# unit tests and the pytest tests marked `sanitize` on that build. One of them makes random calls
# from Python on that build's engine, and checks it for leaks. The tests of threads also run under
# ThreadSanitizer, in build-threads.
set -euo pipefail
# shellcheck source=jobs/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../jobs/common.sh"

if [[ ${1-} == -h || ${1-} == --help ]]; then
    usage && exit
fi

cd "$root"
jobs/install.sh test
# A finding exits with a status of its own, or a test that expects a failure would accept it.
export ASAN_OPTIONS=exitcode=99
export UBSAN_OPTIONS=exitcode=99:halt_on_error=1:print_stacktrace=1
export LSAN_OPTIONS="suppressions='$root/tests/tools/lsan.supp':print_suppressions=0"
step "sanitizer build" build_preset sanitize
step "sanitizer unit tests" ctest --preset sanitize --parallel "$(cpu_count)"
step "thread sanitizer build" build_preset threads
step "thread sanitizer" ctest --preset threads
export SKERRY=$root/build-sanitize/skerry
ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 \
    step "sanitizer pytest" "$python" -m pytest -n 2 -m "sanitize and not long" "$@"
# Open MPI has no frame pointers, so only the slow unwinder can tell its leaks from ours. That takes
# seconds a process, which is why few tests look for leaks.
ASAN_OPTIONS=$ASAN_OPTIONS:fast_unwind_on_malloc=0 \
    step "leak check" "$python" -m pytest -n 2 tests/system/test_every_command.py
